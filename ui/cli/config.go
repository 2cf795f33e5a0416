package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/repository"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
)

// config is the team's file with the person's own on top.
type config struct {
	repos      []string
	refresh    time.Duration
	theme      string
	notify     string
	logCacheMB int
	keys       keymap.Map
	rules      triage.Rules
	files      []string // that were read
}

func defaultConfig() *config {
	keys, _ := keymap.New(nil) // the defaults have no clash
	return &config{refresh: time.Minute, theme: "auto", notify: "bell", logCacheMB: 512, keys: keys, rules: triage.DefaultRules()}
}

// settings reads the config files, once.
func (a *app) settings() (*config, error) {
	if a.config != nil {
		return a.config, nil
	}
	c := defaultConfig()
	if path := a.teamFile(); path != "" {
		if err := c.readFile(path, c.teamFields()); err != nil {
			return nil, err
		}
	}
	path := a.configPath
	if folder, err := userFolder("XDG_CONFIG_HOME", "AppData", ".config"); path == "" && err == nil {
		path = filepath.Join(folder, "config.yml")
	}
	if err := c.readFile(path, c.personalFields()); err != nil && (a.configPath != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	a.config = c
	return c, nil
}

// teamFile returns the checkout's .github/oncall.yml, unless the flags point at other repositories.
func (a *app) teamFile() string {
	folder, err := os.Getwd()
	for err == nil && !a.demo {
		path := filepath.Join(folder, ".github", "oncall.yml")
		if _, err := os.Stat(path); err == nil && a.usesCheckout() {
			return path
		}
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil || folder == filepath.Dir(folder) {
			break
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

func (a *app) usesCheckout() bool {
	if len(a.repos) == 0 {
		return true
	}
	current, err := repository.Current()
	return err != nil || slices.ContainsFunc(a.repos, func(name string) bool {
		repo, _ := parseRepo(name)
		return strings.EqualFold(repo.Name, current.Owner+"/"+current.Name)
	})
}

// sharedFields are the keys that both files may set. None can name a host or run a command.
func (c *config) sharedFields() fields {
	return fields{
		"labels": mapping(fields{
			"needs_human": text(&c.rules.NeedsHuman),
			"tracked":     list(&c.rules.Tracked),
			"decision":    list(&c.rules.DecisionLabels),
		}),
		"markers":      list(&c.rules.Markers),
		"trusted_bots": list(&c.rules.TrustedBots),
		"security":     pattern(&c.rules.Security, "(?i)"),
		"rekick": mapping(fields{
			"budget":       number(&c.rules.Budget, 0, 50),
			"deploy":       pattern(&c.rules.Deploys, "(?i)"),
			"side_effects": pattern(&c.rules.SideEffects, "(?i)"),
		}),
		"rules": sequence(c.readRule),
	}
}

func (c *config) personalFields() fields {
	all := c.sharedFields()
	all["repos"] = sequence(c.readRepo)
	all["refresh"] = c.readRefresh
	all["theme"] = choice(&c.theme, "auto", "light", "dark")
	all["notify"] = choice(&c.notify, "bell", "desktop", "off")
	all["log_cache_mb"] = number(&c.logCacheMB, 1, 1<<20)
	all["keys"] = c.readKeys
	return all
}

func (c *config) teamFields() fields {
	team := c.sharedFields()
	for key := range c.personalFields() {
		if team[key] == nil {
			team[key] = func(n node) error { return n.fault("is a personal setting: move it to your own config.yml") }
		}
	}
	return team
}

func (c *config) readRepo(n node) error {
	var name string
	if err := text(&name)(n); err != nil {
		return err
	}
	if _, err := parseRepo(name); err != nil {
		return n.fault("%v", err)
	}
	c.repos = append(c.repos, name)
	return nil
}

func (c *config) readRefresh(n node) error {
	var every span
	if value := strings.ToLower(n.Value); value != "0" && value != "off" {
		if err := every.Set(value); err != nil || time.Duration(every) < time.Second {
			return n.fault("%q is no interval: write it with its unit, such as 60s or 5m, or as off", n.Value)
		}
	}
	c.refresh = time.Duration(every)
	return nil
}

func (c *config) readRule(n node) error {
	var rule triage.CauseRule
	var class string
	classes := mapped(triage.Classes(), func(class triage.Class) string { return string(class) })
	err := mapping(fields{
		"name": text(&rule.Name), "pattern": pattern(&rule.Pattern, ""), "class": choice(&class, classes...), "group": boolean(&rule.Group),
	})(n)
	switch rule.Class = triage.Class(class); {
	case err != nil:
		return err
	case rule.Pattern == nil:
		return n.fault("a rule needs a pattern")
	case rule.Name == "":
		return n.fault("a rule needs a name, which its verdicts show as evidence")
	case rule.Pattern.MatchString(""):
		return n.fault("the pattern of %q matches every line: make it more specific", rule.Name)
	case slices.ContainsFunc(c.rules.Causes, func(other triage.CauseRule) bool { return other.Name == rule.Name }):
		return n.fault("there is already a rule named %q: rename one", rule.Name)
	}
	c.rules.Causes = append(c.rules.Causes, rule)
	return nil
}

func (c *config) readKeys(n node) error {
	rebind, places := map[string][]string{}, map[string]node{}
	err := n.eachPair(func(key, value node) error {
		var keys []string
		err := list(&keys)(value)
		rebind[key.Value], places[key.Value] = keys, key
		return err
	})
	if err == nil {
		c.keys, err = keymap.New(rebind)
	}
	if clash, ok := errors.AsType[*keymap.Error](err); ok {
		if place, ok := places[clash.Action]; ok {
			return place.fault("%s", clash.Problem)
		}
		return n.fault("%s", fmt.Sprint(clash.Action, ": ", clash.Problem))
	}
	return err
}
