/* From bytes to an instruction, through Zydis.  */
#ifndef ARCPROF_EMULATE_DECODE_H
#define ARCPROF_EMULATE_DECODE_H

#include "profdb/emulate/machine.h"

#include <Zydis/Decoder.h>

/* INSTRUCTION starts zeroed.  Returns false if the SIZE bytes do not start with one.  */
bool decode(const uint8_t *bytes, size_t size, struct instruction *instruction);

#endif
