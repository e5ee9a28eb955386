# autoreconf -i && mkdir out && cd out
# ../configure --enable-arcprof=generate && make && ./topwords ../*.c
# ../configure --enable-arcprof && make clean all
AC_INIT([topwords], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
ARCPROF_PROFILE([topwords.profdb])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
