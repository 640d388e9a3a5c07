package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
)

// message is a record of a transcript, as a label or a signal names it.
type message struct {
	Session string `json:"session"`
	Line    int    `json:"line"`
}

type label struct {
	message
	Label string `json:"label"`
}

// benchCorrections scores the corrections that mull finds in real sessions against labels.
func benchCorrections(b bench) error {
	if b.corpus == "" || b.labels == "" {
		fmt.Println("Corrections are not scored: give CORPUS, a folder of sessions, and LABELS, a file of labels.")
		return nil
	}
	labels, err := readLabels(b.labels)
	if err != nil {
		return fmt.Errorf("cannot read the labels in %s: %w", b.labels, err)
	}
	if err := linkCorpus(b.home, b.corpus); err != nil {
		return err
	}
	var out bytes.Buffer
	_, err = timeProcess(b.home, &out, b.mull, "history", "signals", "--kind", "correction", "--all", "--json")
	if err != nil {
		return err
	}
	var signals []message
	if err := json.Unmarshal(out.Bytes(), &signals); err != nil {
		return err
	}
	if len(signals) == 0 {
		return fmt.Errorf("mull found no corrections in %s; is it a folder of sessions?", b.corpus)
	}
	fmt.Println(score(labels, signals))
	return nil
}

// readLabels reads one JSON object a line.
func readLabels(path string) ([]label, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var labels []label
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.More() {
		var l label
		if err := decoder.Decode(&l); err != nil {
			return nil, err
		}
		labels = append(labels, l)
	}
	return labels, nil
}

// score leaves out the messages labelled "failure" or "unsure", which may count either way.
func score(labels []label, signals []message) string {
	found := map[message]bool{}
	for _, s := range signals {
		found[s] = true
	}
	var right, wrong, missed, scored float64
	for _, l := range labels {
		switch {
		case l.Label == "failure" || l.Label == "unsure":
			continue
		case l.Label == "correction" && found[l.message]:
			right++
		case l.Label == "correction":
			missed++
		case found[l.message]:
			wrong++
		}
		scored++
	}
	counts := fmt.Sprintf("Corrections in %.0f labelled messages: %.0f found, %.0f missed, %.0f false\n",
		scored, right, missed, wrong)
	return counts + fmt.Sprintf("precision %.2f, recall %.2f, F1 %.2f; the targets are precision 0.70 and F1 0.70",
		share(right, right+wrong), share(right, right+missed), share(2*right, 2*right+wrong+missed))
}

// share is 0 if the whole is.
func share(part, whole float64) float64 { return part / max(1, whole) }
