package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"seekd/cmd/internal/term"
	"seekd/daemon/policy"
	"seekd/search"
	"seekd/socket"
)

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Search the web, from the cache if it can",
		Example: `  seekd search go bbolt transactions
  seekd search --tbs week --limit 3 --json go release
  seekd search --site go.dev context cancellation
  seekd search --batch queries.txt
  go build 2>&1 | head -1 | seekd search
  seekd search -- jaguar -car`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w; put -- before words that begin with a dash", err)
		}
		return err
	})
	request := requestFlags(cmd)
	asJSON := jsonFlag(cmd)
	batch := cmd.Flags().String("batch", "", "search for each line of a `file`; - is standard input")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		req, err := request()
		if err != nil {
			return usageError{err}
		}
		if cmd.Flags().Changed("batch") {
			if len(words) > 0 {
				return usageError{errors.New("give words or --batch, not both")}
			}
			return a.searchBatch(cmd.Context(), *batch, req, *asJSON)
		}
		req.Query = strings.Join(words, " ")
		if len(words) == 0 {
			if req.Query, err = readPipedQuery(); err != nil {
				return err
			}
		}
		if err := checkQuery(queryOf(req, req.Query)); err != nil {
			return a.reportFailure(err, *asJSON)
		}
		return a.search(cmd.Context(), req, *asJSON)
	}
	return cmd
}

// queryOf returns a query with req's filters.
func queryOf(req socket.Request, text string) search.Query {
	return search.Query{Text: text, Lang: req.Lang, TBS: req.TBS, Sites: req.Sites, ExcludeSites: req.ExcludeSites}
}

// checkQuery refuses q as the daemon would, so that a mistake does not start one.
func checkQuery(q search.Query) error {
	if _, err := q.Normalize(); err != nil {
		return &socket.Error{Code: search.InvalidRequest, Message: err.Error()}
	}
	return nil
}

// readPipedQuery returns the text on standard input, unless that is a terminal.
func readPipedQuery() (string, error) {
	if term.IsTerminal(os.Stdin) {
		return "", nil
	}
	const limit = 1 << 20 // far more than a query, which is then refused for its length
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(os.Stdin, limit), unicode.BOMOverride(transform.Nop)))
	return strings.TrimSpace(withoutColors(string(text))), err
}

// withoutColors removes the control sequences with which compilers color their errors.
func withoutColors(text string) string {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`).ReplaceAllString(text, "")
}

func (a *app) search(ctx context.Context, req socket.Request, asJSON bool) error {
	client, err := ask(ctx, a, "Searching", "/v1/search", req, asJSON, func(reply *socket.Reply) { a.printReply(reply, req.Query) })
	a.printRelated(client.Related(ctx, req.Query, err))
	return err
}

// ask posts req to a route under a progress line. It prints the reply with show, or
// with asJSON as the daemon sent it. The client is nil if the settings are bad.
func ask[Reply any](ctx context.Context, a *app, label, route string, req any, asJSON bool, show func(*Reply)) (*socket.Client, error) {
	var reply Reply
	var raw json.RawMessage
	var into any = &reply
	if asJSON {
		into = &raw
	}
	progress := a.errOut.Progress(label)
	client, err := a.client(ctx)
	if err == nil {
		err = client.Do(ctx, http.MethodPost, route, req, into)
	}
	progress.Stop()
	switch {
	case err != nil:
		return client, a.reportFailure(err, asJSON)
	case asJSON:
		a.out.Printf("%s\n", raw)
	default:
		show(&reply)
	}
	return client, nil
}

// reportFailure prints the error of a request, and with asJSON the daemon's refusal too.
func (a *app) reportFailure(err error, asJSON bool) error {
	refusal, refused := errors.AsType[*socket.Error](err)
	if refused && asJSON {
		_ = a.out.JSON(refusal)
	}
	a.printError(err)
	switch {
	case !refused || asJSON:
	case refusal.StaleAvailable:
		a.errOut.Printf("An older answer is cached; --allow-stale shows it.\n")
	case a.errOut.Terminal && strings.HasSuffix(refusal.Message, policy.SecretAdvice): // a model reads a pipe
		a.errOut.Printf("If it is no secret, --allow-secrets sends it.\n")
	}
	return reported{err}
}
