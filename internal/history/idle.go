package history

import (
	"io/fs"
	"os"
	"sync"
	"time"
)

// idleTime spans the reads of one command, or of a word being typed.
const idleTime = time.Second

// idleReader keeps one connection between reads, since opening one costs more than most
// queries. It is in no transaction, and so is in no writer's way.
type idleReader struct {
	mutex sync.Mutex
	index *Index
	// file is the index's as it was before the connection's last use.
	file  fs.FileInfo
	timer *time.Timer
}

// take returns nil unless there is a connection and its file has been neither replaced nor written to.
func (r *idleReader) take(file fs.FileInfo) *Index {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	ix := r.index
	if ix == nil || !isUnchanged(r.file, file) {
		r.replace(nil)
		return nil
	}
	r.index = nil
	return ix
}

func isUnchanged(before, now fs.FileInfo) bool {
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size()
}

func (r *idleReader) keep(ix *Index, file fs.FileInfo) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.replace(ix)
	r.file = file
	r.timer = time.AfterFunc(idleTime, r.close)
}

func (r *idleReader) close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.replace(nil)
}

func (r *idleReader) replace(ix *Index) {
	if r.timer != nil {
		r.timer.Stop()
	}
	if r.index != nil {
		r.index.close()
	}
	r.index = ix
}
