package mcp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
)

const (
	maxMessageSize = 16 * safefile.MB
	// replyPatience keeps a request that is never answered from holding up all others.
	replyPatience = time.Minute
	notJSONReply  = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is not JSON"}}` + "\n"
)

// turnstile hands the SDK one request at a time, and the end of the input only after the last reply. By itself the
// SDK runs piped calls in any order, drops those under way when the input ends, and stops at a line that is no JSON.
type turnstile struct {
	// mu keeps messages to out whole.
	mu      sync.Mutex
	out     io.Writer
	replied chan struct{}
	// replyOwed is set from a request until its reply has been waited for. Only pass uses it.
	replyOwed bool
}

func inTurn(in io.Reader, out io.Writer) sdk.Transport {
	t := &turnstile{out: out, replied: make(chan struct{}, 1)}
	requests, toSDK := io.Pipe()
	go func() { _ = toSDK.CloseWithError(t.pass(in, toSDK)) }()
	return &sdk.IOTransport{Reader: requests, Writer: t}
}

// pass copies the messages from in to the SDK.
func (t *turnstile) pass(in io.Reader, toSDK io.Writer) error {
	defer t.awaitReply()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessageSize)
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		if !gjson.Valid(line) {
			_, _ = t.Write([]byte(notJSONReply))
			continue
		}
		if expectsReply(line) {
			t.awaitReply()
			t.replyOwed = true
		}
		if _, err := io.WriteString(toSDK, line+"\n"); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is larger than the limit of %d MB", maxMessageSize/safefile.MB)
	}
	return lines.Err()
}

func expectsReply(message string) bool {
	method := gjson.Get(message, "method").Str
	hasID := gjson.Get(message, "id").Type != gjson.Null
	// A subscription is the one request that stays open.
	return method != "" && hasID && !strings.HasPrefix(method, "subscriptions/")
}

func (t *turnstile) awaitReply() {
	if !t.replyOwed {
		return
	}
	select {
	case <-t.replied:
	case <-time.After(replyPatience):
	}
}

// Write is given one whole message.
func (t *turnstile) Write(message []byte) (int, error) {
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

func (t *turnstile) Close() error { return nil }
