// Package budget records what models cost, and holds all unattended work to one daily cap.
//
// Unattended work reserves its share before it starts, so that runs in different processes
// cannot each spend what is left of the day. Start at Budget.Reserve, or at Asker for questions.
package budget

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// leastUSD is the smallest budget that a host can be given.
const leastUSD = 1e-4

// ErrDaySpent is the cause of every refusal by Reserve.
var ErrDaySpent = errors.New("is spent or taken")

// Budget is the ledger and the caps. It holds nothing open.
type Budget struct {
	State  state.Folder
	Config config.Config
	Clock  clock.Clock
}

// share is a reservation as it is stored. Its Call has what has been spent so far.
type share struct {
	Call     Call    `json:"call"`
	LimitUSD float64 `json:"limit_usd"`
}

// Reservation is a part of today's cap that one call may spend.
// Its process holds a lock, so a reservation whose lock is free belongs to one that was killed.
type Reservation struct {
	budget Budget
	share  share
	id     string
	lock   *os.File
}

// Reserve sets aside up to wantedUSD for an unattended call, or what is left of today if that is less.
// A call that is already under way has its cost so far in CostUSD. The caller must call Settle.
func (b Budget) Reserve(call Call, wantedUSD float64) (*Reservation, error) {
	call.Unattended = true
	r := &Reservation{budget: b, id: rand.Text()}
	err := safefile.Locked(b.State.BudgetLock(), func() error {
		left, setting := b.leftToday(call.Purpose)
		if left-call.charge() < leastUSD {
			return b.daySpent(setting)
		}
		r.share = share{Call: call, LimitUSD: min(wantedUSD, left)}
		return r.hold()
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (b Budget) daySpent(setting string) error {
	limit := text.Dollars(b.Config.Number(setting))
	err := fmt.Errorf("today's %s for unattended runs %w", limit, ErrDaySpent)
	return hint.Add(err, "to raise the limit: mull config set %s NUMBER", setting)
}

// leftToday returns what an unattended call may still spend, and the setting that limits it.
func (b Budget) leftToday(purpose string) (usd float64, setting string) {
	// Reservations come first, because reading them moves those of killed processes to the ledger.
	taken := b.reserved()
	taken = append(taken, b.unreserved()...)
	taken = append(taken, b.unattendedToday()...)

	left := b.Config.Number(config.DailyCost)
	leftForIngest := b.Config.Number(config.AutoIngestCost)
	for _, call := range taken {
		left -= call.charge()
		if call.Purpose == Ingest {
			leftForIngest -= call.charge()
		}
	}
	if purpose == Ingest && leftForIngest < left {
		return leftForIngest, config.AutoIngestCost
	}
	return left, config.DailyCost
}

// shares returns the stored reservations by their ids.
func (b Budget) shares() map[string]share {
	shares := map[string]share{}
	for _, id := range b.State.ReservationIDs() {
		var s share
		if jsondoc.ReadFile(b.State.Reservation(id), &s) == nil && s.Call.Unattended {
			shares[id] = s
		}
	}
	return shares
}

func (b Budget) isUnderWay(id string) bool { return safefile.Held(b.State.ReservationLock(id)) }

// reserved returns the calls that are under way, each with the most that it may cost.
// Those of killed processes it moves to the ledger, or if it cannot, returns with what they spent.
func (b Budget) reserved() []Call {
	var calls []Call
	for id, s := range b.shares() {
		if b.isUnderWay(id) {
			s.Call.CostUSD = max(s.Call.charge(), s.LimitUSD)
			calls = append(calls, s.Call)
		} else if b.release(id, s.Call) != nil {
			calls = append(calls, s.Call)
		}
	}
	return calls
}

// release moves a reservation to the ledger. A kill in between counts the call twice, which errs on the safe side.
func (b Budget) release(id string, call Call) error {
	if err := b.Record(call); err != nil {
		return err
	}
	return b.remove(id)
}

func (b Budget) remove(id string) error {
	return errors.Join(os.Remove(b.State.Reservation(id)), os.Remove(b.State.ReservationLock(id)))
}

func (r *Reservation) hold() error {
	lock, err := safefile.Hold(r.budget.State.ReservationLock(r.id))
	if err != nil {
		return err
	}
	if err := r.save(); err != nil {
		return errors.Join(err, lock.Close())
	}
	r.lock = lock
	return nil
}

func (r *Reservation) save() error {
	return safefile.Write(r.budget.State.Reservation(r.id), jsondoc.Marshal(r.share))
}

// LimitUSD is the most that the call may cost in all.
func (r *Reservation) LimitUSD() float64 { return r.share.LimitUSD }

// Spent notes the call's cost so far, which reaches the ledger even if the process is killed.
func (r *Reservation) Spent(totalUSD float64) error {
	r.share.Call.CostUSD = totalUSD
	return r.save()
}

// Settle records the call as it ended, and frees what it did not spend.
func (r *Reservation) Settle(call Call) error {
	defer r.lock.Close()
	call.Unattended = true
	return safefile.Locked(r.budget.State.BudgetLock(), func() error {
		return r.budget.release(r.id, call)
	})
}

// Cancel frees the reservation of a call that never started.
func (r *Reservation) Cancel() error {
	defer r.lock.Close()
	return safefile.Locked(r.budget.State.BudgetLock(), func() error { return r.budget.remove(r.id) })
}
