package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/stages"
)

// Users' scripts rely on every name in the listing, hidden ones too: saved completion scripts and queued jobs call those.
func TestNoCommandOrFlagIsDroppedOrLeftUnlisted(t *testing.T) {
	const listing = "testdata/commands.txt"
	var listed []string
	for _, line := range testkit.Lines(t, listing) {
		if !strings.HasPrefix(line, "#") {
			command, flags, _ := strings.Cut(line, ":")
			listed = append(listed, command)
			for _, flag := range strings.Fields(flags) {
				listed = append(listed, command+" "+flag)
			}
		}
	}
	actual := callsOf("corpus", &cli.Command{Subcommands: commands(stages.Catalogue()), Flags: []cli.Flag{cli.VersionFlag}})
	for _, call := range listed {
		if !slices.Contains(actual, call) {
			t.Errorf("%s is gone, and users rely on it", call)
		}
	}
	for _, call := range actual {
		if !slices.Contains(listed, call) {
			t.Errorf("%s is new: add it to %s", call, listing)
		}
	}
}

// callsOf lists a command alone and with each of its flags, and then its subcommands likewise.
func callsOf(name string, command *cli.Command) []string {
	calls := []string{name}
	for _, flag := range command.Flags {
		for _, alias := range flag.Names() {
			call := name + " --" + alias
			if len(alias) == 1 {
				call = name + " -" + alias
			}
			if takesValue(command, alias) {
				call += "="
			}
			calls = append(calls, call)
		}
	}
	for _, subcommand := range command.Subcommands {
		for _, alias := range subcommand.Names() {
			calls = append(calls, callsOf(name+" "+alias, subcommand)...)
		}
	}
	return calls
}
