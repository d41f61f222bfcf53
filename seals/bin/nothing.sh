#!/bin/sh
# SEALS wants a script for each step of a tool's life. The service is started apart from it.
