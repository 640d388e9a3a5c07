package app

// Listener hears what an action has to say before it returns.
type Listener interface {
	// Reading is told how many bytes of history have been read, and DoneReading that there are no more.
	Reading(done, total int64)
	DoneReading()
	// Warn is told of problems that the action works around. Some of them may be nil.
	Warn(problems ...error)
}

// UserListener is a Listener that the user reads. Only such a one is given what is said just once.
type UserListener interface {
	Listener
	// Notice is told of a repair of the index, or nil if there was none.
	Notice(repair error)
}

// silence is the listener of an App that has been given none.
type silence struct{}

func (silence) Reading(_, _ int64) {}
func (silence) DoneReading()       {}
func (silence) Warn(...error)      {}
