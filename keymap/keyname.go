package keymap

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// namedKeys matches the keys, other than characters, that a terminal can report.
var namedKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(space|enter|esc|backspace|delete|insert|(shift\+)?tab|f([1-9]|1[0-9]|20)` +
		`|(ctrl\+)?(shift\+)?(up|down|left|right|home|end)|(ctrl\+)?pg(up|down)|ctrl\+[a-z@\\\]^_])$`)
})

// parseKey returns the name under which a written key arrives from the terminal.
func parseKey(written string) (string, error) {
	if written == " " {
		return "space", nil
	}
	key, alt := strings.Join(strings.Fields(written), ""), ""
	if len(key) > len("alt+") && strings.EqualFold(key[:len("alt+")], "alt+") {
		key, alt = key[len("alt+"):], "alt+"
	}
	if r, size := utf8.DecodeRuneInString(key); size == len(key) && r != utf8.RuneError && unicode.IsPrint(r) {
		return alt + key, nil
	}
	key = strings.NewReplacer("escape", "esc", "return", "enter", "pageup", "pgup", "pagedown", "pgdown").
		Replace(strings.ToLower(key))
	switch key {
	case "ctrl+c", "ctrl+z":
		return "", fmt.Errorf("%q is kept for quitting and suspending; choose another key", written)
	case "ctrl+i", "ctrl+m", "ctrl+[":
		return "", fmt.Errorf("%q cannot occur: terminals send ctrl+i as tab, ctrl+m as enter and ctrl+[ as esc", written)
	}
	if !namedKeys().MatchString(key) || alt+key == "alt+space" {
		return "", fmt.Errorf(`%q is not a key; write one character, such as "R", or a name, such as "ctrl+r", "alt+r", "space" or "f5"`, written)
	}
	return alt + key, nil
}
