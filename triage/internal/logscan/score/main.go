// Command score measures logscan on a folder of labelled logs: sets of gzipped
// logs, each with a labels.jsonl. It only reads. See docs/logs.md.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"

	"github.com/gh-oncall/gh-oncall/triage/internal/logscan"
)

// sample is a row of labels.jsonl with what the scan found.
type sample struct {
	File, Repo    string
	Lines         []int
	Group, Family string
	Tests         []string

	set    string
	truth  map[int]bool // the labelled lines that are not blank
	result logscan.Result
}

func main() {
	half := flag.Int("half", -1, "score only half `0 or 1` of the repositories")
	verbose := flag.Bool("v", false, "print each log's figures and each wrong pair")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: score [-v] [-half 0|1] FOLDER")
		os.Exit(1)
	}
	samples, err := load(flag.Arg(0), *half)
	if err != nil {
		fmt.Fprintln(os.Stderr, "score:", err)
		os.Exit(1)
	}
	details := io.Discard
	if *verbose {
		details = os.Stdout
	}
	measure(samples, details).print(os.Stdout)
}

func load(folder string, half int) ([]*sample, error) {
	labels, err := filepath.Glob(filepath.Join(folder, "*", "labels.jsonl"))
	if err != nil || len(labels) == 0 {
		return nil, fmt.Errorf("no */labels.jsonl in %s", folder)
	}
	var samples []*sample
	for _, name := range labels {
		rows, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(rows)); decoder.More(); {
			s := &sample{set: filepath.Base(filepath.Dir(name))}
			if err := decoder.Decode(s); err != nil {
				return nil, fmt.Errorf("read %s: %w", name, err)
			}
			if half >= 0 && halfOf(s.Repo) != half {
				continue
			}
			if err := s.scan(filepath.Join(filepath.Dir(name), s.File)); err != nil {
				return nil, fmt.Errorf("scan %s: %w", s.File, err)
			}
			samples = append(samples, s)
		}
	}
	return samples, nil
}

func halfOf(repo string) int {
	hash := fnv.New32a()
	hash.Write([]byte(repo))
	return int(hash.Sum32() >> 8 & 1)
}

func (s *sample) scan(name string) error {
	packed, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	log, err := io.ReadAll(unpacker)
	if err != nil {
		return err
	}
	var cleaned bytes.Buffer
	if err := logscan.Clean(&cleaned, bytes.NewReader(log)); err != nil {
		return err
	}
	lines := bytes.Split(cleaned.Bytes(), []byte("\n"))
	s.truth = map[int]bool{}
	for _, number := range s.Lines {
		if number >= 1 && number <= len(lines) && len(lines[number-1]) > 0 {
			s.truth[number] = true
		}
	}
	s.result, err = logscan.Scan(bytes.NewReader(log), logscan.Options{})
	return err
}
