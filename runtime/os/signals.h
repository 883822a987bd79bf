// What the system tells a whole program. These are for `main`'s side, and never for the library.
#pragma once

/// From now on, the first Ctrl-C or request to end is only noted. A second ends the program.
void os_catch_interruptions(void);

/// The number of the signal that was noted, or 0.
int os_interruption(void);

/// From now on, a file that may not grow is an error like any other, and does not end the program.
void os_survive_file_size_limit(void);
