package mcp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"mull/internal/files/safefile"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const maxMessageSize = 16 * safefile.MB

// turns hands the SDK one request at a time, and the end of the input only after the last reply. By itself the
// SDK runs piped calls in any order, drops those under way when the input ends, and stops at a line that is no JSON.
type turns struct {
	mu      sync.Mutex
	out     io.Writer
	replied chan struct{}
}

func inTurn(in io.Reader, out io.Writer) sdk.Transport {
	t := &turns{out: out, replied: make(chan struct{}, 1)}
	requests, feed := io.Pipe()
	go func() { _ = feed.CloseWithError(t.pass(in, feed)) }()
	return &sdk.IOTransport{Reader: requests, Writer: t}
}

func (t *turns) pass(in io.Reader, feed io.Writer) error {
	const patience = time.Minute
	owed := false
	settle := func() {
		if owed {
			select {
			case <-t.replied:
			case <-time.After(patience):
			}
		}
	}
	defer settle()
	lines := bufio.NewScanner(in)
	for lines.Buffer(nil, maxMessageSize); lines.Scan(); {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if line == "" {
			continue
		} else if !gjson.Valid(line) {
			_, _ = t.Write([]byte(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is not JSON"}}` + "\n"))
			continue
		}
		// A subscription is the one request that stays open.
		if method := gjson.Get(line, "method").Str; method != "" && gjson.Get(line, "id").Type != gjson.Null && !strings.HasPrefix(method, "subscriptions/") {
			settle()
			owed = true
		}
		if _, err := io.WriteString(feed, line+"\n"); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is larger than the limit of %d MB", maxMessageSize/safefile.MB)
	}
	return lines.Err()
}

// Write is given one whole message.
func (t *turns) Write(message []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n, err := t.out.Write(message)
	if gjson.GetBytes(message, "id").Type != gjson.Null {
		select {
		case t.replied <- struct{}{}:
		default:
		}
	}
	return n, err
}

func (t *turns) Close() error { return nil }
