package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
)

func runByGH() bool { return os.Getenv("GH_EXTENSION") != "" }

// asInvoked spells the commands in a hint or an example as the person has to type them.
func asInvoked(text string) string {
	if !runByGH() {
		return text
	}
	return strings.NewReplacer("`gh-oncall ", "`gh oncall ", "  gh-oncall ", "  gh oncall ", "| gh-oncall ", "| gh oncall ").Replace(text)
}

// finishHelp gives all commands the same manners, once they have been added.
func finishHelp(root *cobra.Command) {
	if runByGH() {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "gh oncall"}
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.Contains(cmd.Use, "QUERY") && strings.Contains(err.Error(), "shorthand") {
			return fmt.Errorf("%w: a query with a negated term goes after --, as in `%s -- -class:flake`", err, cmd.CommandPath())
		}
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	root.Example = asInvoked(root.Example)
	for _, cmd := range root.Commands() {
		cmd.Example = asInvoked(cmd.Example)
		cmd.Long = ansi.Wordwrap(strings.TrimSpace(cmd.Short+".\n\n"+strings.ReplaceAll(cmd.Long, "\n", " ")), 79, "")
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if check(cmd, args) != nil {
					return fmt.Errorf("wrong number of arguments\nUsage: %s\nExamples:\n%s", cmd.UseLine(), cmd.Example)
				}
				return nil
			}
		}
		completeFlags(cmd)
	}
}
