# OpenBench builds an engine with `make EXE=NAME`, and then runs `./NAME bench`.
EXE ?= torres
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	cargo build --locked --release --target-dir target
	cp "target/release/torres$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
