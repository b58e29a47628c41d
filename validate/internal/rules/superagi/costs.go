package superagi

// What SuperAGI does about a fault.
const (
	abortsRegistration = "SuperAGI stops registering every toolkit when this happens."
	toolkitVanishes    = "The toolkit vanishes from SuperAGI with no message, and its saved keys are deleted."
	toolNotLoaded      = "The tool is listed, but every step of an agent that has it fails."
)
