// Package cli is the commands, their wiring and the config file. It alone
// prints and picks an exit code; it holds no rule that the dashboard would need too.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/cache"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/noquery"
)

// The exit codes are gh's.
const (
	exitDone      = 0
	exitFailed    = 1
	exitCancelled = 2
	exitLogin     = 4
)

var (
	errCancelled = errors.New("cancelled")
	errSilent    = errors.New("failed, as already printed")
)

// Main runs the command line (without the program's name) on the process's
// standard streams, and returns the exit code.
func Main(ctx context.Context, args []string) int {
	noquery.Restore()
	a := &app{term: term.FromEnv(), in: os.Stdin, out: os.Stdout, err: os.Stderr}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if a.cache != nil {
		err = errors.Join(err, a.cache.Close())
	}
	a.clearProgress()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errCancelled) || errors.Is(err, context.Canceled):
		fmt.Fprintln(a.err, "cancelled")
		return exitCancelled
	case !errors.Is(err, errSilent):
		fmt.Fprintln(a.err, "error:", strings.TrimSpace(triage.CleanText(err.Error())))
	}
	if cache.NeedsLogin(err) || errors.Is(err, errNoLogin) {
		return exitLogin
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gh-oncall",
		Short: "A dashboard for failing GitHub Actions runs and the issues that bots file",
		Long: "Without a command it opens the dashboard, or prints the inbox when there is no terminal.\n" +
			"Exit codes: 0 done, 1 failed or partly failed, 2 cancelled, 4 needs login.",
		Example:       "  gh-oncall --demo\n  gh-oncall -R acme/mesh -R acme/widgets",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return a.dashboard(cmd.Context()) },
	}
	if os.Getenv("GH_EXTENSION") != "" {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "gh oncall"}
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringSliceVarP(&a.repos, "repo", "R", nil, "a repository, as `[HOST/]OWNER/NAME`; repeat it for several")
	flags.BoolVar(&a.demo, "demo", false, "use a simulated GitHub, with no login or network")
	flags.StringVar(&a.dbPath, "db", "", "the cache's `PATH`")
	flags.StringVar(&a.configPath, "config", "", "the config file's `PATH`")
	flags.BoolVar(&a.offline, "offline", false, "use only the cache, and refuse every write")
	flags.BoolVar(&a.readOnly, "read-only", false, "refuse every write to GitHub")
	a.printFlags(root)
	root.AddCommand(
		a.syncCommand(),
		a.listCommand(),
		a.inboxCommand(),
		a.showCommand(),
		a.explainCommand(),
		a.rekickCommand(),
		a.decideCommand(),
		a.labelCommand(),
		a.journalCommand(),
		a.reportCommand(),
		a.doctorCommand(),
	)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
