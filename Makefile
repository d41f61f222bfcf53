PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt --editable
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

.PHONY: run test lint setup image image-cpu oaei oaei-cpu seals
.DELETE_ON_ERROR:

# ARGS passes options on: make run ARGS="--port 9000"
run: $(VENV)/.serving
	$(BIN)/ontoweld serve $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(VENV)/.development

$(VENV)/.serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

$(VENV)/.development: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@ $(VENV)/.serving

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

image:
	docker build --tag ontoweld:latest .

image-cpu:
	docker build --build-arg VARIANT=cpu --tag ontoweld-cpu:latest .

# MELT runs the `latest` tag of the first name in the archive's `repositories` file, which some of
# Docker's image stores leave out.
define save
	mkdir -p dist/$(1)
	docker save --output dist/$(1)-$(VERSION)-web-latest.tar $(1):latest
	echo '{"$(1)":{"latest":""}}' > dist/$(1)/repositories
	tar -tf dist/$(1)-$(VERSION)-web-latest.tar repositories > /dev/null 2>&1 \
		|| tar -rf dist/$(1)-$(VERSION)-web-latest.tar -C dist/$(1) repositories
	rm -r dist/$(1)
	gzip --force dist/$(1)-$(VERSION)-web-latest.tar
endef

oaei: image
	$(call save,ontoweld)

oaei-cpu: image-cpu
	$(call save,ontoweld-cpu)

# JARS is a folder with MELT's matching-base.jar and the libraries that the descriptor lists.
seals:
	@test -f "$(JARS)/matching-base.jar" || { echo 'Usage: make seals JARS=FOLDER' >&2; exit 2; }
	rm -rf dist/seals
	mkdir -p dist/seals/lib dist/seals/bin/lib dist/seals/conf/oaei-resources
	cp -R seals/. dist/seals
	for jar in $$(grep -o '[a-z0-9/-]*\.jar' seals/descriptor.xml); do \
		cp "$(JARS)/$${jar#lib/}" dist/seals/bin/$$jar || exit; \
	done
	cd dist/seals && $(PYTHON) -m zipfile --create ../ontoweld-$(VERSION)-seals.zip *
