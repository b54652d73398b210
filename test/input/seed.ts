// Imported by every file of property tests, so that a run can be repeated. The two variables widen the search.
import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? 100) });
