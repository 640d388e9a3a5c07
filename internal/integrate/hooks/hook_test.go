package hooks

import (
	"strings"
	"testing"
	"time"

	"mull/internal/host/claude"
)

func TestAPanicBecomesAnError(t *testing.T) {
	_, err := guarded(func(*time.Timer) (claude.HookReply, error) { panic("a fault") })
	if err == nil || !strings.Contains(err.Error(), "a fault") {
		t.Errorf("got %v", err)
	}
}
