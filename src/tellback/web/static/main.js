// The part of the address after # names the open meeting, so that a reload or the Back button returns to it.

import { takeToken } from "./api.js";
import { $ } from "./dom.js";
import { Meeting } from "./meeting.js";
import { run } from "./run.js";
import { setUpStart, showStart } from "./start.js";
import { closeMeeting, openMeeting } from "./work.js";

function show(meeting) {
  closeMeeting();
  if (!meeting) return showStart();
  $("#start").hidden = true;
  openMeeting(meeting);
}

async function route() {
  takeToken();
  const key = location.hash.slice(1);
  show(key && (await Meeting.load(key)));
}

function begin(meeting, minutes) {
  history.pushState(null, "", `#${meeting.key}`);
  show(meeting);
  if (minutes) meeting.receive(minutes);
  else run(meeting);
}

addEventListener("hashchange", route);
addEventListener("begin", ({ detail }) => begin(detail));
$("#new").onclick = () => (location.hash = "");
route();
setUpStart(begin);
