// Sends counts to the desk. A refusal is shown in #fault, and the page keeps its state.
export async function post(address, counts) {
  const fault = document.getElementById("fault");
  let reply;
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(counts),
    });
    reply = await response.json();
  } catch {
    reply = { error: fault.dataset.offline };
  }
  fault.textContent = reply.error ?? "";
  fault.hidden = !reply.error;
  if (reply.error) fault.scrollIntoView({ block: "center" });
  return reply;
}
