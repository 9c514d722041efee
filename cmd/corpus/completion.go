package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Each script passes on the words typed so far, unexpanded, and falls back to file names when nothing is offered.
var completionScripts = [][2]string{
	{"bash", `_corpus() { COMPREPLY=($(corpus complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _corpus corpus`},
	{"zsh", `_corpus() { compadd -- ${(f)"$(corpus complete "${(@)words[2,CURRENT]}")"} || _files; }
compdef _corpus corpus`},
	{"fish", `complete --command corpus --arguments '(corpus complete (commandline -opc)[2..] (commandline -ct))'`},
}

func completionCommand() *cli.Command {
	command := &cli.Command{
		Name: "completion", Usage: "print a script that completes commands, stages and flags in your shell", ArgsUsage: "SHELL",
		Action: chooseFrom("shell"),
	}
	for _, script := range completionScripts {
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: script[0], Usage: "print the script for " + script[0],
			Action: func(c *cli.Context) error {
				_, err := fmt.Fprintln(c.App.Writer, script[1])
				return err
			},
		})
	}
	return command
}

// completeCommand answers those scripts. The library's own completion is not used, since on a line that holds "--" it runs the command.
func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "complete", Hidden: true, SkipFlagParsing: true, HideHelp: true,
		Action: func(c *cli.Context) error {
			root := &cli.Command{Flags: c.App.Flags, Subcommands: c.App.Commands}
			for _, word := range completions(root, c.Args().Slice()) {
				fmt.Fprintln(c.App.Writer, word)
			}
			return nil
		},
	}
}

// completions lists what the last of the words could become.
func completions(command *cli.Command, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	typed := words[len(words)-1]
	for _, word := range words[:len(words)-1] {
		if next := command.Command(word); next != nil {
			command = next
		}
	}
	var offers []string
	for _, next := range command.VisibleCommands() {
		offers = append(offers, next.Name)
	}
	if strings.HasPrefix(typed, "-") {
		for _, flag := range command.VisibleFlags() {
			offers = append(offers, "--"+flag.Names()[0])
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, typed) })
}
