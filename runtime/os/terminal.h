// Whether a person is watching a stream.
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool os_is_terminal(FILE *stream);
