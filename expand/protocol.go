package expand

import (
	"errors"

	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// A Remote and its worker exchange lines of JSON. After an upgrade, the two may be different
// versions of mull, so these types keep their field names, and any new field must be optional.

// order is the first line that a worker reads. Any further line tells it to go to the background.
type order struct {
	Dirs            config.Dirs
	Root            string
	SeedID          string
	Model           string
	ContextTurns    string
	SkipPermissions bool
	Conversation    orderedSession
	Draft           string
	Background      bool
	// Dir is the folder below Root in which the user is, whose settings count too.
	Dir string `json:",omitempty"`
	// Evidence is gathered by the mull that gives the order.
	Evidence []Evidence `json:",omitempty"`
}

// orderedSession is what a worker needs of the conversation that pressed Ctrl+G.
type orderedSession struct {
	ID  string `json:"sessionId"`
	Dir string `json:"cwd"`
	// Host is the conversation's, which need not be the thought agent's.
	Host string `json:"host,omitempty"`
}

// report is a line that a worker prints. One field is set.
type report struct {
	Event *Event `json:",omitempty"`
	// Detached answers a request to go to the background, and Ended is the last line.
	Detached *packedError   `json:",omitempty"`
	Ended    *packedOutcome `json:",omitempty"`
}

// packedError carries an error, or none, between processes.
type packedError struct{ Error, Hint string }

func packError(err error) packedError {
	if err == nil {
		return packedError{}
	}
	return packedError{Error: err.Error(), Hint: hint.Of(err)}
}

func (p packedError) unpack() error {
	if p.Error == "" {
		return nil
	}
	return hint.Add(errors.New(p.Error), "%s", p.Hint)
}

// packedOutcome carries an Outcome between processes.
type packedOutcome struct {
	Plan         *Plan
	CostUSD      float64
	Tokens       int64 `json:",omitempty"`
	Err, SaveErr packedError
}

func packOutcome(outcome Outcome) packedOutcome {
	packed := packedOutcome{Plan: outcome.Plan, CostUSD: outcome.CostUSD, Tokens: outcome.Tokens, Err: packError(outcome.Err)}
	if outcome.Plan != nil {
		packed.SaveErr = packError(outcome.Plan.SaveErr)
	}
	return packed
}

func (p packedOutcome) unpack() Outcome {
	if p.Plan != nil {
		p.Plan.SaveErr = p.SaveErr.unpack()
	}
	return Outcome{Plan: p.Plan, Err: p.Err.unpack(), CostUSD: p.CostUSD, Tokens: p.Tokens}
}
