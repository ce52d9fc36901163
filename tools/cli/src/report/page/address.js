// Keeps all that the page shows in its address, as in `report.html#view=kills&floor=2&weapon=357`.

class Address {
  /** `subject` gives its `state()` as keys and values, and takes them back by `restore(asked)`. */
  constructor(subject) {
    this.subject = subject;
    onpopstate = () => this.follow();
  }

  get fragment() {
    const pairs = Object.entries(this.subject.state()).filter(([, value]) => value !== null && value !== undefined);
    return `#${new URLSearchParams(pairs)}`.replaceAll("%2C", ",");
  }

  follow() {
    this.subject.restore(new URLSearchParams(location.hash.slice(1)));
    this.keep();
  }

  keep() {
    clearTimeout(this.pending);
    this.pending = null;
    if (location.hash !== this.fragment) history.replaceState(null, "", this.fragment);
  }

  /** For what changes all the time, such as a drag. Browsers allow only a few changes a second. */
  keepSoon() {
    this.pending ??= setTimeout(() => this.keep(), 400);
  }

  /** For a choice, which Back undoes. */
  visit(choose) {
    this.keep();
    choose();
    if (location.hash !== this.fragment) history.pushState(null, "", this.fragment);
  }
}
