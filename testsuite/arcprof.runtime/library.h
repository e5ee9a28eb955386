/* What library.c exports.  */
#ifndef LIBRARY_H
#define LIBRARY_H

void library_work(int steps);

#endif
