# rpmbuild -bb --build-in-place topwords.spec
# With "--with committed", it takes topwords.profdb as it is.
%bcond_with committed

Name: topwords
Version: 1
Release: 1
Summary: Lists the commonest words of a text
License: MIT
BuildRequires: arcprof

%description
An example.

%build
%if %{without committed}
arcprof exec generate counts -- %make_build check
arcprof merge -o topwords.profdb counts
make clean
%endif
arcprof exec use topwords.profdb -- %make_build

%install
%make_install

%check
arcprof check topwords.profdb %{buildroot}%{_bindir}/topwords

%files
%{_bindir}/topwords
