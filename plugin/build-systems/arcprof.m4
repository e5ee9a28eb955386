# ARCPROF_PROFILE([DB])
# ---------------------
# Adds --enable-arcprof=use|generate|refine, whose flags join CFLAGS, CXXFLAGS and LDFLAGS once all
# the tests have run.  It also substitutes them, as ARCPROF_CFLAGS and ARCPROF_LDFLAGS.
# DB is relative to the top of the sources, and is arcprof.profdb by default.
AC_DEFUN([ARCPROF_PROFILE], [
AC_REQUIRE([AC_PROG_CC])
AC_ARG_VAR([ARCPROF], [the arcprof tool])
AC_ARG_VAR([ARCPROF_DB], [a profile to take the place of the project's])
AC_ARG_VAR([ARCPROF_REQUIRED], [if 1, fail unless the profile is used])
AC_ARG_ENABLE([arcprof],
  [AS_HELP_STRING([--enable-arcprof=MODE], [use the profile, or generate or refine it])],
  [], [enable_arcprof=$ARCPROF_REQUIRED])
AS_CASE([$enable_arcprof],
  [yes|1], [enable_arcprof=use],
  [off], [enable_arcprof=no],
  [''|0], [enable_arcprof=no
    AC_MSG_NOTICE([arcprof: the profile is not used without --enable-arcprof])])
AS_CASE([$ARCPROF_REQUIRED], [''|0], [arcprof_optional=--optional], [arcprof_optional=])
AS_IF([test "$enable_arcprof" != no], [AC_PATH_PROG([ARCPROF], [arcprof])])
AS_IF([test "$enable_arcprof" != no && test -z "$ARCPROF"], [
  AS_IF([test "$enable_arcprof$arcprof_optional" != use--optional],
    [AC_MSG_ERROR([arcprof is not installed])])
  AC_MSG_NOTICE([arcprof: the profile is not used: arcprof is not installed])
  enable_arcprof=no])
: "${ARCPROF_DB:=$srcdir/m4_default([$1], [arcprof.profdb])}"
AC_SUBST([ARCPROF_CFLAGS])
AC_SUBST([ARCPROF_LDFLAGS])
AC_CONFIG_COMMANDS_PRE([_ARCPROF_ADD_FLAGS])
])

# _ARCPROF_ASK(VARIABLE, COMPILER, OPTION)
AC_DEFUN([_ARCPROF_ASK], [
$1=`"$ARCPROF" flags "$enable_arcprof" "$ARCPROF_DB" --cc "$2" $3 $arcprof_optional --or-into arcprof-counts` ||
  AC_MSG_ERROR([arcprof flags failed])
])

# Only now are C++ and libtool known to be there or not.  A target's own flags take the place of
# Automake's AM_ variables, but not of these.
AC_DEFUN([_ARCPROF_ADD_FLAGS], [
ARCPROF_CFLAGS= ARCPROF_LDFLAGS=
AS_IF([test "$enable_arcprof" != no], [_ARCPROF_ASK([ARCPROF_CFLAGS], [$CC], [--cflags])])
AS_IF([test -n "$ARCPROF_CFLAGS" && test -n "$ac_cv_cxx_compiler_gnu"], [
  _ARCPROF_ASK([arcprof_for_cxx], [$CXX], [--ldflags])
  test -n "$arcprof_for_cxx" || ARCPROF_CFLAGS=])
dnl The objects of another mode are dated back, so that make compiles them again.
AS_IF([test -f config.status && { test -n "$ARCPROF_CFLAGS" || grep 'ARCPROF_CFLAGS"@:>@="-' config.status >/dev/null; }],
  [find . '(' -name '*.o' -o -name '*.lo' ')' -exec touch -c -t 197001020000 {} +])
AS_IF([test -n "$ARCPROF_CFLAGS"], [
  AS_IF([test -n "$LIBTOOL"], [arcprof_stage=--libtool], [arcprof_stage=--ldflags])
  _ARCPROF_ASK([ARCPROF_LDFLAGS], [$CC], [$arcprof_stage])
  CFLAGS="$CFLAGS $ARCPROF_CFLAGS" CXXFLAGS="$CXXFLAGS $ARCPROF_CFLAGS"
  LDFLAGS="$LDFLAGS $ARCPROF_LDFLAGS"])
])
