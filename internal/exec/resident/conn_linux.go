package resident

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Conn carries files and then JSON between a run and its worker.
type Conn struct {
	socket  *net.UnixConn
	decoder *json.Decoder
	sending sync.Mutex
	// worker is set at the run's end.
	worker record
}

func newConn(socket *net.UnixConn) *Conn {
	return &Conn{socket: socket, decoder: json.NewDecoder(socket)}
}

// SendFiles must come before any message.
func (c *Conn) SendFiles(files []*os.File) error {
	var descriptors []int
	for _, file := range files {
		descriptors = append(descriptors, int(file.Fd()))
	}
	_, _, err := c.socket.WriteMsgUnix([]byte{0}, unix.UnixRights(descriptors...), nil)
	return err
}

// ReceiveFiles takes what SendFiles sent, which must be so many.
func (c *Conn) ReceiveFiles(count int) (files []*os.File, err error) {
	attachment := make([]byte, unix.CmsgSpace(4*count))
	_, size, _, _, err := c.socket.ReadMsgUnix([]byte{0}, attachment)
	if err != nil {
		return nil, err
	}
	messages, _ := unix.ParseSocketControlMessage(attachment[:size])
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message)
		for _, fd := range descriptors {
			files = append(files, os.NewFile(uintptr(fd), "passed"))
		}
	}
	if len(files) != count {
		return files, errors.New("the run did not send its files")
	}
	return files, nil
}

// Send may be called from any goroutine.
func (c *Conn) Send(message any) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return json.NewEncoder(c.socket).Encode(message)
}

// Receive waits for so long, or for ever if that is 0. The limit holds for later sends too.
func (c *Conn) Receive(message any, limit time.Duration) error {
	if limit > 0 {
		c.SetLimit(limit)
	}
	return c.decoder.Decode(message)
}

// SetLimit has sends and receives fail after so long.
func (c *Conn) SetLimit(limit time.Duration) { _ = c.socket.SetDeadline(time.Now().Add(limit)) }

// Close also ends a Receive that is under way.
func (c *Conn) Close() { _ = c.socket.Close() }

// KillWorker is for a run whose worker is stuck.
func (c *Conn) KillWorker() { c.worker.kill() }
