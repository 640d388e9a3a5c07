package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"mull/internal/files/safefile"
)

// message is a record of a transcript. A signal names it both ways, and a label by its uuid or else by its line.
type message struct {
	UUID    string `json:"uuid"`
	Session string `json:"session"`
	Line    int    `json:"line"`
}

type label struct {
	message
	Label string `json:"label"`
}

// benchCorrections scores the corrections that mull finds in real sessions against labels.
func benchCorrections(b bench) error {
	if b.corpus == "" || (b.labels == "" && !safefile.Exists(b.ownLabels())) {
		fmt.Println("Corrections are not scored: give CORPUS, and LABELS unless each project has a labels.json.")
		return nil
	}
	fmt.Print("Corrections among labelled messages\n\n")
	return scoreProjects(b, "messages\tfound\tmissed\tfalse\tprecision\trecall\tF1", bench.scoreCorrections)
}

func (b bench) scoreCorrections() (correctionTally, error) {
	labels, err := b.readLabels()
	if err != nil {
		return correctionTally{}, fmt.Errorf("cannot read the labels: %w", err)
	}
	if len(transcriptsOf(b.corpus)) == 0 {
		return correctionTally{}, fmt.Errorf("%s is no folder of sessions", b.corpus)
	}
	if err := linkCorpus(b.home, b.corpus); err != nil {
		return correctionTally{}, err
	}
	var out bytes.Buffer
	_, err = timeProcess(b.home, &out, b.mull, "history", "signals", "--kind", "correction", "--all", "--json")
	if err != nil {
		return correctionTally{}, err
	}
	var signals []message
	err = json.Unmarshal(out.Bytes(), &signals)
	return tallyCorrections(labels, signals), err
}

// ownLabels is the file in which a project may list the uuids of the messages that have each label.
func (b bench) ownLabels() string { return filepath.Join(b.corpus, "labels.json") }

func (b bench) readLabels() ([]label, error) {
	if b.labels != "" {
		return readLabelLines(b.labels)
	}
	data, err := os.ReadFile(b.ownLabels())
	if err != nil {
		return nil, err
	}
	var file struct {
		Messages map[string][]string `json:"messages"`
	}
	err = json.Unmarshal(data, &file)
	var labels []label
	for name, uuids := range file.Messages {
		for _, uuid := range uuids {
			labels = append(labels, label{message{UUID: uuid}, name})
		}
	}
	return labels, err
}

// readLabelLines reads one JSON object a line, each with a session, a line and a label.
func readLabelLines(path string) ([]label, error) {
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
		l.UUID = "" // Some of these records have none.
		labels = append(labels, l)
	}
	return labels, nil
}

type correctionTally struct{ messages, found, missed, wrong int }

// tallyCorrections leaves out the messages labelled "failure" or "unsure", which may count either way.
func tallyCorrections(labels []label, signals []message) correctionTally {
	isFound := map[message]bool{}
	for _, signal := range signals {
		isFound[message{UUID: signal.UUID}] = true
		isFound[message{Session: signal.Session, Line: signal.Line}] = true
	}
	var t correctionTally
	for _, l := range labels {
		switch {
		case l.Label == "failure" || l.Label == "unsure":
			continue
		case l.Label == "correction" && isFound[l.message]:
			t.found++
		case l.Label == "correction":
			t.missed++
		case isFound[l.message]:
			t.wrong++
		}
		t.messages++
	}
	return t
}

func (t correctionTally) plus(other correctionTally) correctionTally {
	t.messages += other.messages
	t.found += other.found
	t.missed += other.missed
	t.wrong += other.wrong
	return t
}

func (t correctionTally) cells() string {
	precision := share(t.found, t.found+t.wrong)
	recall := share(t.found, t.found+t.missed)
	f1 := share(2*t.found, 2*t.found+t.wrong+t.missed)
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%.2f\t%.2f\t%.2f", t.messages, t.found, t.missed, t.wrong, precision, recall, f1)
}
