/* generate=: giving the unit its counters.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_INSTRUMENT_H
#define ARCPROF_PLUGIN_INSTRUMENT_INSTRUMENT_H

unsigned instrument_unit();

#endif
