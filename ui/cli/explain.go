package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gh-oncall/gh-oncall/triage"
)

type explanationJSON struct {
	File         string            `json:"file"`
	Headline     string            `json:"headline"`
	HeadlineLine int               `json:"headline_line"`
	Lines        []int             `json:"lines"`
	Tests        []string          `json:"tests"`
	Class        triage.Class      `json:"class"`
	Confidence   triage.Confidence `json:"confidence"`
	Causes       []causeJSON       `json:"causes"`
	Evidence     []string          `json:"evidence"`
	Error        string            `json:"error,omitempty"`

	explained triage.Explanation
}

type causeJSON struct {
	Fingerprint string `json:"fingerprint"`
	Headline    string `json:"headline"`
}

func (a *app) explainCommand() *cobra.Command {
	var baseline string
	cmd := &cobra.Command{
		Use:     "explain LOG...",
		Short:   "Say why a CI log failed",
		Long:    "Finds the causes and at most 20 lines that explain them. It needs no repository or login, and - is standard input.",
		Example: "  gh-oncall explain build.log\n  gh run view --log-failed | gh-oncall explain -\n  gh-oncall explain red.log --baseline green.log --json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, files []string) error { return a.explain(cmd.Context(), files, baseline) },
	}
	cmd.Flags().StringVar(&baseline, "baseline", "", "discount the lines that `PASSING_LOG` has too")
	return a.printFlags(cmd)
}

func (a *app) explain(ctx context.Context, files []string, baseline string) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	readers := 0
	for _, file := range files {
		if file == "-" {
			readers++
		}
		if baseline == "-" {
			readers++
		}
	}
	if readers > 1 {
		return errors.New("standard input can be read only once: save it to a file")
	}
	if readers == 1 && term.IsTerminal(a.in) {
		a.say("paste the log, and end it with ctrl+d")
	}
	var results []explanationJSON
	var errs []error
	if err := unlessStopped(ctx, func() { results, errs = a.explainFiles(settings.rules, files, baseline) }); err != nil {
		return err
	}
	for _, result := range results {
		if n := result.explained.LongLines; n > 0 {
			a.warn("%s: cut %s past the length limit", result.File, counted(n, "line"))
		}
	}
	return errors.Join(append(errs, emit(a, results, func() error {
		for i, result := range results {
			if result.Error == "" {
				a.printExplanation(result, i > 0)
			}
		}
		return nil
	}))...)
}

func (a *app) explainFiles(rules triage.Rules, files []string, baseline string) ([]explanationJSON, []error) {
	results, errs := make([]explanationJSON, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(min(runtime.NumCPU(), 4))
	for i, file := range files {
		group.Go(func() error {
			var explained triage.Explanation
			explained, errs[i] = a.explainFile(rules, file, baseline)
			results[i] = explanationOf(file, explained, errs[i])
			return nil
		})
	}
	_ = group.Wait()
	return results, errs
}

func (a *app) explainFile(rules triage.Rules, file, baseline string) (triage.Explanation, error) {
	log, err := a.openInput(file)
	if err != nil {
		return triage.Explanation{}, err
	}
	defer log.Close()
	var passing io.ReadCloser
	if baseline != "" {
		if passing, err = a.openInput(baseline); err != nil {
			return triage.Explanation{}, err
		}
		defer passing.Close()
	}
	explained, err := rules.Explain(log, passing)
	if err != nil {
		err = fmt.Errorf("%s: %w", file, err)
	}
	return explained, err
}

// unlessStopped waits for read, or leaves it behind when ctx ends: reading a pipe can block for ever.
func unlessStopped(ctx context.Context, read func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		read()
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-done:
		return nil
	}
}

func (a *app) openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(a.in), nil
	}
	return os.Open(name)
}

func explanationOf(file string, e triage.Explanation, err error) explanationJSON {
	result := explanationJSON{
		File: triage.CleanText(file), Headline: e.Headline.Text, HeadlineLine: e.Headline.Number, Tests: orEmpty(e.Tests),
		Lines: mapped(e.Lines, func(line triage.LogLine) int { return line.Number }),
		Class: e.Verdict.Class, Confidence: e.Verdict.Confidence, Evidence: orEmpty(e.Verdict.Evidence),
		Causes:    mapped(e.Causes, func(c triage.Cause) causeJSON { return causeJSON{c.Fingerprint, c.Headline} }),
		explained: e,
	}
	if err != nil {
		result.Class, result.Confidence, result.Error = triage.Unknown, triage.Low, triage.CleanLine(err.Error())
	}
	return result
}

func (a *app) printExplanation(result explanationJSON, spaced bool) {
	const causesShown = 10
	if spaced {
		fmt.Fprintln(a.out)
	}
	e := result.explained
	sheet := a.newSheet(triage.CleanLine(result.File))
	causes := mapped(e.Causes[:min(len(e.Causes), causesShown)], func(c triage.Cause) string { return c.Headline })
	if more := len(e.Causes) - causesShown; more > 0 {
		causes = append(causes, fmt.Sprintf("and %d more", more))
	}
	sheet.field("Cause", causes...)
	sheet.verdict(e.Verdict, detailJSON{Evidence: e.Verdict.Evidence[:min(len(e.Verdict.Evidence), 1)]})
	if len(e.Lines) > 0 {
		fmt.Fprintln(a.out)
		sheet.logLines(e.Lines, e.Headline.Number)
	}
}
