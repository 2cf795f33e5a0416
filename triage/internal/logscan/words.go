package logscan

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// word is a set of phrases that mark a line which no rule knows. They match as
// whole words, in any case.
type word struct {
	phrases string // split by "|"
	weight  int
	loud    bool   // counts as weightError when shouted, first on the line or before ":"
	nature  Nature // of a cause that has it
	// service is set when the phrase may as well be about the code under test,
	// so that it says nothing of a failing test's nature.
	service bool
}

// words lists natures in the order of precedence: a rate limit answers HTTP 403,
// and a full disk breaks connections.
func words() []word {
	return []word{
		{nature: Exhausted, weight: weightTool, phrases: "no space left on device|enospc|not enough space on the disk|disk quota exceeded|" +
			"out of disk space|out of memory|outofmemoryerror|cannot allocate memory|oomkilled|oom-kill|memoryerror|signal: killed|" +
			"killed signal terminated|virtual memory exhausted|allowed memory size of|insufficient memory|enomem|" +
			"paging file is too small|there is not enough space|database or disk is full"},
		{nature: Transient, weight: weightException + 1, phrases: "rate limit exceeded|secondary rate limit|rate_limit_exceeded|toomanyrequests|" +
			"pull rate limit|rate_limit_error|engine_rate_limit_429|ai_credits_rate_limit_error|overloaded_error|could not resolve host|" +
			"temporary failure in name resolution|temporary failure resolving|eai_again|tls handshake timeout|network is unreachable|" +
			"you have reached your unauthenticated pull|abuse detection mechanism|enetunreach|lost communication with the server|received a shutdown signal"},
		{nature: Transient, weight: weightException, service: true, phrases: "too many requests|rate limited|enotfound|no such host|" +
			"name or service not known|unknownhostexception|econnreset|econnrefused|etimedout|esockettimedout|err_socket_timeout|socket hang up|" +
			"connection reset|connection refused|connection timed out|connect timed out|read timed out|readtimeouterror|connecttimeouterror|" +
			"operation timed out|i/o timeout|failed to connect to|couldn't connect to server|could not connect to|no route to host|" +
			"bad gateway|service unavailable|service temporarily unavailable|gateway timeout|gateway time-out|500 internal server error|" +
			"returned error: 429|returned error: 500|returned error: 502|returned error: 503|returned error: 504|http 429|http 500|" +
			"http 502|http 503|http 504|http error 429|http error 502|http error 503|http error 504|status code 429|status code 502|status code 503|" +
			"status code: 502|status code: 503|response: 429|response: 500|response: 502|response: 503|response: 504|" +
			"remote end hung up unexpectedly|early eof|rpc failed|empty reply from server|hash sum mismatch|" +
			"client.timeout exceeded|spurious network error|network connectivity|remote end closed connection|failed to download archive|download has timed out|" +
			"failed to download action|unable to resolve host|unable to connect to|unexpected disconnect|connection broken|incompleteread|" +
			"trouble with your network connection|mirror sync in progress|gnutls_handshake() failed|gnutls recv error|ssl_error_syscall|" +
			"nodename nor servname|getaddrinfo failed|failed to lookup address|err_name_not_resolved|server misbehaving|eai_fail|" +
			"httpclient.timeout|request timeout|500 (internal server error)|status code 500|" +
			"e429|e500|e502|e503|e504|http error 500|transfer closed with|connection was reset|net::opentimeout|net::readtimeout"},
		{nature: Denied, weight: weightException + 1, phrases: "resource not accessible by|bad credentials|payments have failed|spending limit|" +
			"credit balance is too low|insufficient_quota|storage quota has been hit|credentials could not be loaded|" +
			"unable to locate credentials|could not load credentials|expiredtoken|invalidclienttokenid|is not authorized to perform|" +
			"invalid x-api-key|security token included in the request|" +
			"artifact storage quota|exceeded its lfs budget|over its data quota|aadsts7000222|aadsts700082|no openidconnect provider found"},
		{nature: Denied, weight: weightException, service: true, phrases: "authentication failed|authentication required|authentication_error|" +
			"401 unauthorized|403 forbidden|unauthorized (401)|forbidden (403)|http 401|http 403|returned error: 401|returned error: 403|" +
			"status code: 401|status code: 403|e401|e403|eneedauth|permission denied (publickey|could not read username|invalid api key|" +
			"invalid username or password|incorrect username or password|username and password required|access to the resource is denied|" +
			"pull access denied|accessdenied|token has expired|token is expired|invalid credentials|no basic auth credentials|" +
			"denied to github-actions|denied: permission_denied|write access to repository not granted|not supplied: token|no valid credential sources|" +
			"token expired|expired or revoked|invalid_grant|401 (unauthorized)|403 (forbidden)|invalid username or token|requires authentication|not authorized to perform"},

		{weight: weightError, phrases: "command not found|no such file or directory|permission denied|segmentation fault|core dumped|" +
			"undefined reference|is not recognized as|syntax error|unbound variable|assertion failed|bus error"},
		{weight: weightWord, loud: true, phrases: "error|fatal|failed|failure|fail|panic|aborted|critical|err"},
		{weight: weightWord, phrases: "errors|failures|fails|failing|exception|cannot|can't|could not|couldn't|unable to|not found|" +
			"no such|does not exist|doesn't exist|does not match|invalid|missing|denied|timed out|unexpected|undefined|unknown|" +
			"not allowed|not supported|unsupported|mismatch|killed|crashed|refusing|rejected|forbidden|unauthorized|conflict|" +
			"exceeded|exceeds|illegal|incompatible|must be|is required|out of date|not up to date|not formatted|violation|violations|" +
			"broken|wrong|incorrect|never defined|not defined|not installed|not set|not met|too many|but got|but was|did not match|not equal|keyboardinterrupt"},
	}
}

// weigh is the general method's verdict on a line that no rule knows.
func (b *rulebook) weigh(body string, declared level, hits []hit) (role, int) {
	weight := 0
	for _, h := range hits {
		l := b.literals[h.literal]
		if l.word == nil {
			continue
		}
		before, text, after := body[:h.end-l.size], body[h.end-l.size:h.end], body[h.end:]
		if !standsAlone(before, after, l.word.nature != Code) || countsNone(before, after) {
			continue
		}
		weight = max(weight, l.word.weight)
		if l.word.loud && (before == "" || strings.HasPrefix(after, ":") || text == strings.ToUpper(text)) {
			weight = max(weight, weightError)
		}
	}
	switch declared {
	case annotated:
		weight = max(weight, weightException)
	case erroneous:
		weight = max(weight, weightError)
	case informative:
		weight = min(weight, weightWord)
	}
	switch {
	case weight == 0:
		return output, 0
	case !isSpecific(body):
		return wrapper, 0
	}
	return problem, weight
}

// namesNature reports whether a line has a phrase of the infrastructure's.
func (b *rulebook) namesNature(hits []hit) bool {
	return slices.ContainsFunc(hits, func(h hit) bool {
		w := b.literals[h.literal].word
		return w != nil && w.nature != Code
	})
}

// standsAlone tells a word from a part of a name, path or flag. The last part
// of a dotted name counts if qualified is set.
func standsAlone(before, after string, qualified bool) bool {
	if before != "" {
		c := before[len(before)-1]
		if isLetter(c) || isDigit(c) || strings.IndexByte(`_-/\$`, c) >= 0 || c == '.' && !qualified && !strings.HasSuffix(before, "..") {
			return false
		}
	}
	if after == "" {
		return true
	}
	if strings.HasPrefix(after, "[redacted]") {
		return false // as before the token was taken out
	}
	c := after[0]
	return !isLetter(c) && !isDigit(c) && strings.IndexByte(`_-/\=(`, c) < 0 && (c != '.' || len(after) == 1 || !isLetter(after[1]))
}

// countsNone recognises "0 failed", "no errors" and "Failures: 0".
func countsNone(before, after string) bool {
	for _, none := range []string{"0 ", "no ", "No ", "without ", "0 tests "} {
		if rest, ok := strings.CutSuffix(before, none); ok && (rest == "" || rest[len(rest)-1] == ' ' || rest[len(rest)-1] == '(') {
			return true
		}
	}
	if strings.HasSuffix(after, "  0") {
		return true
	}
	count := strings.TrimLeft(after, ": ")
	return strings.HasPrefix(count, "0") && (len(count) == 1 || count[1] == ',' || count[1] == ' ')
}

var stockWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(`a an the of in on at to for with and or but by due is are was were has have had been be did not it its this that
		there some one more all out after during above below see details detail information log logs output please check checks
		error errors err fatal fail fails failed failure failures failing abort aborted aborting exit exits exited exiting code status
		non zero nonzero returned return returning command commands process script step job jobs task tasks build builds built run runs running
		ran test tests testing suite suites spec specs total passed passing pass skipped ignored pending ok warning warnings problem problems
		found finished completed complete done result results occurred encountered detected generated previous compile compilation
		execution executing executed stop stopping unknown unexpected something went wrong time elapsed seconds sec secs ms file files summary
		following unsuccessful successfully assertions examples example success try again later internal`) {
		set[w] = true
	}
	return set
})

// isSpecific reports whether text says more than that something failed.
func isSpecific(text string) bool {
	stock := stockWords()
	for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(w) > 1 && !stock[strings.ToLower(w)] {
			return true
		}
	}
	return false
}
