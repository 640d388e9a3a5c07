package history

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// alarmKey knows a line again in another run, whose times and counts differ.
func alarmKey(line string) int64 {
	return keyOf(strings.Join(strings.FieldsFunc(line, unicode.IsDigit), "0"))
}

// noteHarmless remembers what a passing check printed that sounds like an error.
func (e *extractor) noteHarmless(passing transcript.Event) {
	const most = 100
	for _, line := range shell.Alarms(outputOf(passing)) {
		if key := alarmKey(line); !slices.Contains(e.Harmless, key) {
			e.Harmless = append(lastOf(e.Harmless, most), key)
		}
	}
}

var dropDiagnostic = newStatement(`
	UPDATE signals SET text = :text, signature = '' WHERE key = :key AND signature = :signature`)

// dropFalseAlarm takes back a failure's diagnostic if the passing run has printed it too. The failure itself stands.
func (e *extractor) dropFalseAlarm(f *failure) {
	if f.Signature == "" || len(f.Checks) == 0 || !slices.Contains(e.Harmless, f.Alarm) {
		return
	}
	f.Text = cmp.Or(f.Checks[0].Runner, f.Line) + failedSuffix
	for _, key := range f.Errors {
		e.batch.falseAlarms = append(e.batch.falseAlarms, signalRow{Key: key, Text: f.Text, Signature: f.Signature})
	}
	f.Signature = ""
}
