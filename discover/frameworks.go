package discover

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/plain"
)

// frameworks is the one list of what can be read. The first is the default.
var frameworks = []framework.Framework{
	plain.Framework,
}
