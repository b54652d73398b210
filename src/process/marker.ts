/** Holds `<home id>:<seat id>` in every process that descends from a seat. */
export const seatVariable = 'SEATMUX_SEAT';

/** Holds `<home id>:<screen id>` in every process that descends from a boss in a pane. */
export const bossVariable = 'SEATMUX_BOSS';

/** Holds `<home id>:<link id>` in the command that holds a link to another machine open. */
export const linkVariable = 'SEATMUX_LINK';

/** Holds `<home id>:<command id>` in every process that descends from a short command that can be aborted. */
export const commandVariable = 'SEATMUX_COMMAND';

/** Names one run of a supervisor, so that its watchdog never ends the next supervisor's seats. */
export const supervisorVariable = 'SEATMUX_SUPERVISOR';

/** Is set for every command in the sandbox. */
export const sandboxVariable = 'SEATMUX_SANDBOX';
