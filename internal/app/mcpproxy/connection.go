package mcpproxy

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Run serves the one client of a transport such as stdio, until that or ctx ends.
func (p *Proxy) Run(ctx context.Context, transport mcp.Transport) error {
	connection, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	to := connectionSink{connection}
	s := p.openSession(to)
	defer p.closeSession(s)
	for {
		message, err := connection.Read(ctx)
		if err != nil {
			return err
		}
		p.receive(s, message, nil, to)
	}
}

type connectionSink struct{ mcp.Connection }

func (c connectionSink) deliver(message jsonrpc.Message, _ int) {
	if c.Write(context.Background(), message) != nil {
		_ = c.Close() // The client has gone.
	}
}

func (connectionSink) pause() {}
