.DEFAULT_GOAL := programs
include conf/build/programs.mk
