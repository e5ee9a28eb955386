# ARCPROF_PROFILE([DB])
# ---------------------
# Adds --enable-arcprof=use|generate|refine, and substitutes ARCPROF_CFLAGS and ARCPROF_LDFLAGS.
# DB is relative to the top of the sources, and is arcprof.profdb by default.
AC_DEFUN([ARCPROF_PROFILE], [
AC_REQUIRE([AC_PROG_CC])
AC_ARG_VAR([ARCPROF], [the arcprof tool])
AC_ARG_VAR([ARCPROF_DB], [a profile to take the place of the project's])
AC_ARG_ENABLE([arcprof],
  [AS_HELP_STRING([--enable-arcprof=MODE], [use the profile, or generate or refine it])],
  [], [enable_arcprof=no])
AS_IF([test "$enable_arcprof" = yes], [enable_arcprof=use])
AS_IF([test "$enable_arcprof" != no], [
  AC_PATH_PROG([ARCPROF], [arcprof], [arcprof])
  : "${ARCPROF_DB:=$srcdir/m4_default([$1], [arcprof.profdb])}"
  ARCPROF_CFLAGS=`"$ARCPROF" flags "$enable_arcprof" "$ARCPROF_DB" --cc "$CC" --cflags` &&
    ARCPROF_LDFLAGS=`"$ARCPROF" flags "$enable_arcprof" "$ARCPROF_DB" --cc "$CC" --ldflags` ||
    AC_MSG_ERROR([arcprof flags failed])])
dnl In a configuration header, this makes a new mode rebuild everything.
AC_DEFINE_UNQUOTED([ARCPROF_MODE], ["$enable_arcprof"], [How arcprof takes part in this build.])
AC_SUBST([ARCPROF_CFLAGS])
AC_SUBST([ARCPROF_LDFLAGS])
])
