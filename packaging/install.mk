# Installing, and the packages.
.PHONY: install uninstall dist deb rpm screenshot

BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/fabscope
ZSHDIR ?= $(DATADIR)/zsh/site-functions
BASH_COMPLETION := $(DATADIR)/bash-completion/completions/fabscope
MANUAL := $(DATADIR)/man/man1/fabscope.1
RELEASE := fabscope-$(VERSION)

build/fabscope.1: packaging/fabscope.1.in packaging/make-manual $(PROGRAM)
	sh packaging/make-manual $(PROGRAM) $(VERSION) < $< > $@

install: all
	+$(MAKE) --no-print-directory build/fabscope.1
	install -D -m 755 $(PROGRAM) $(DESTDIR)$(BINDIR)/fabscope
	install -D -m 644 build/fabscope.1 $(DESTDIR)$(MANUAL)
	install -D -m 644 packaging/completion/fabscope.bash $(DESTDIR)$(BASH_COMPLETION)
	install -D -m 644 packaging/completion/_fabscope $(DESTDIR)$(ZSHDIR)/_fabscope
	install -D -m 644 -t $(DESTDIR)$(DOCDIR) README.md
	install -D -m 644 -t $(DESTDIR)$(DOCDIR)/doc doc/*.md
	install -D -m 644 -t $(DESTDIR)$(DOCDIR)/examples packaging/systemd/* themes/*.ini

uninstall:
	rm -f $(addprefix $(DESTDIR),$(BINDIR)/fabscope $(MANUAL) $(BASH_COMPLETION) $(ZSHDIR)/_fabscope)
	rm -rf $(DESTDIR)$(DOCDIR)

dist:
	mkdir -p build
	tar -czf build/$(RELEASE).tar.gz --exclude=__pycache__ --transform 's,^,$(RELEASE)/,' \
		Makefile README.md CHANGELOG.md src ui include themes tests doc packaging

# Both build a copy, so that the checkout stays clean.
deb: dist
	rm -rf build/deb
	mkdir -p build/deb
	tar -xzf build/$(RELEASE).tar.gz -C build/deb
	cp -r packaging/debian build/deb/$(RELEASE)/
	cd build/deb/$(RELEASE) && dpkg-buildpackage --build=binary --no-sign

rpm: dist
	rpmbuild -bb $(RPMFLAGS) --define '_topdir $(abspath build/rpm)' \
		--define '_sourcedir $(abspath build)' packaging/fabscope.spec

screenshot: all
	$(PYTHON) packaging/screenshot.py $(PROGRAM) README.md
