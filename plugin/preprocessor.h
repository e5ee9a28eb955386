/* What the plugin tells the preprocessor.  */
#ifndef ARCPROF_PLUGIN_PREPROCESSOR_H
#define ARCPROF_PLUGIN_PREPROCESSOR_H

void register_preprocessor_callbacks();

#endif
