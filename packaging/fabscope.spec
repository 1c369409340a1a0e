Name:           fabscope
Version:        1.0.0
Release:        1%{?dist}
Summary:        Terminal browser for InfiniBand and Omni-Path fabrics
License:        LicenseRef-Not-Chosen
Source0:        %{name}-%{version}.tar.gz
BuildRequires:  gcc make pkgconfig(ncursesw) pkgconfig(libibumad) pkgconfig(libxml-2.0)
BuildRequires:  pkgconfig(inih) pkgconfig(zlib)

%description
fabscope shows the nodes, links, routes and error counters of a live fabric,
finds the bad cable and watches it while it is reseated. It also opens the
files of infiniband-diags, OpenSM and ibdiagnet, and prints the reports of
opareport for both kinds of fabric.

%prep
%setup -q

%build
%make_build CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"

%install
%make_install PREFIX=%{_prefix} DOCDIR=%{_docdir}/%{name}

%check
build/fabscope --demo=4 -o cables > /dev/null

%files
%{_bindir}/fabscope
%{_mandir}/man1/fabscope.1*
%{_datadir}/bash-completion/completions/fabscope
%{_datadir}/zsh/site-functions/_fabscope
%doc %{_docdir}/%{name}
