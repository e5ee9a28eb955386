# autoreconf -i && mkdir out && cd out
# ../configure --enable-arcprof=generate && make && ./topwords ../*.c
# ../configure --enable-arcprof && make
AC_INIT([topwords], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
m4_ifdef([ARCPROF_PROFILE], [ARCPROF_PROFILE([topwords.profdb])],
  [AS_IF([test "$ARCPROF_REQUIRED" = 1], [AC_MSG_ERROR([arcprof is not installed])],
    [AC_MSG_NOTICE([arcprof is not installed, so the profile is not used])])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
