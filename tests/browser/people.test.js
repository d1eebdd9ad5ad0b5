// Who is in the class, on the marking page: names hidden, searched for and told apart.

import assert from "node:assert/strict";
import { Course } from "./course.js";
import { fillIn, openMarking, press, scenariosOn, sees } from "./driver.js";
import { marksFile, neverPause, startMarking, typeAhead } from "./edited-class.js";

/** @import { Page } from "playwright-core" */

const ADDS = "a, b = map(int, input().split())\nright = b\nprint(a + right)\n";
const SETTINGS = {
  "grader.toml": '[problems.sum]\nmain = "sum"\nsuite = "suite"\nmarks = 10\nmanual = { quality = 10 }\n',
  "suite/small.in": "1 2\n",
  "suite/small.out": "3\n",
};

/** As Canvas names them. */
const canvas = Course.graded({
  ...SETTINGS,
  "class/haddadpriya_1001_501_sum.py": `# Author: Priya Haddad\n${ADDS}`,
  "class/parkjohn_1002_502_sum.py": `# mail jpark@uni.example\nJohnPark_A1 = 1\n${ADDS}`,
  "class/munozjose_1003_503_sum.py": `"""Jose Munoz"""\n${ADDS}`,
  "class/obrienal_1004_504_sum.py": ADDS,
  "class/liwei_1005_505_sum.py": `# Wei Li\n${ADDS}`,
  "class/liwei_1006_506_sum.py": ADDS,
});
canvas.write(
  "roster.csv",
  `student,name\n1001,"Haddad, Priya"\n1002,"Park, John"\n1003,"Muñoz, José"\n1004,"O'Brien, Al"\n1005,"Li, Wei"\n1006,"Li, Wei"\n1007,"Voss, Ida"\n`,
);
const scenario = scenariosOn(canvas);
const onFolders = scenariosOn(
  Course.graded({
    ...SETTINGS,
    "class/s1001/sum.py": `# Priya Haddad wrote this\n${ADDS}`,
    "class/right-python/sum.py": `python = 3\n${ADDS}`,
    "roster.csv": "student,name\ns1001,Priya Haddad\nright-python,Ann Ames\n",
  }),
);

/** @param {Page} page */
const listed = (page) => page.locator("#roster li").allInnerTexts();

/** @param {Page} page Hides the names, and gives all that the page shows of each student. */
async function readEveryoneHidden(page) {
  await press(page, "h");
  await sees(page, "#student h2", /^Student /);
  let shown = "";
  for (const row of await page.locator("#roster li").all()) {
    await row.click();
    await sees(page, "#student h2", await row.locator("span").innerText());
    shown += await page.innerText("body");
  }
  return shown;
}

for (const roster of ["without", "with"]) {
  scenario(`names are covered in a Canvas class ${roster} a roster`, async (course, page) => {
    if (roster === "with") course.run("marks", "roster", "roster.csv");
    await openMarking(page, await course.serve());
    const shown = await readEveryoneHidden(page);
    assert.doesNotMatch(shown, /priya|haddad|john|park|jose|munoz|\bwei\b|\bli\b|voss|100\d/i);
    assert.match(shown, /# Author: ▒+\n/);
    assert.match(shown, /▒+_A1 = 1/);
  });
}

onFolders("a roster's name is covered where folders are ids, and an id's words stay in the code", async (course, page) => {
  course.run("marks", "roster", "roster.csv");
  await openMarking(page, await course.serve());
  const shown = await readEveryoneHidden(page);
  assert.match(shown, /# ▒+ wrote this/);
  assert.match(shown, /python = 3.*right = b/s);
  assert.doesNotMatch(shown, /priya|haddad|\bames/i);
});

scenario("a student is found by their roster name, however it is typed, and namesakes show their ids", async (course, page) => {
  course.run("marks", "roster", "roster.csv");
  await openMarking(page, await course.serve());
  for (const [typed, name] of [["Haddad, Priya", "Haddad, Priya"], ["priya haddad", "Haddad, Priya"], ["obrien", "O'Brien, Al"], ["jose munoz", "Muñoz, José"], ["1002", "Park, John"]]) {
    await page.fill("#search", typed);
    assert.deepEqual(await page.locator("#roster li span").allInnerTexts(), [name], typed);
  }
  await page.fill("#search", "wei li");
  assert.match((await listed(page)).join(), /Li, Wei\s+1005.*Li, Wei\s+1006/s);
  await page.fill("#search", "ida");
  await sees(page, "#absent li", "Voss, Ida 1007");
});

scenario("a marker's name is one name in any letter case", async (course, page) => {
  await openMarking(page, await course.serve());
  await fillIn(page, "s Enter", "Tester, Kim, kim");
  await press(page, "f");
  await sees(page, "#score", "10 / 10");
  course.run("marks", "set", "1006", "sum.quality", "4", "--by", "KIM");
  await page.reload();
  await page.locator("#source:focus .line").first().waitFor();
  assert.equal((await listed(page)).length, 3);
  await press(page, "s");
  await sees(page, "#progress tr", /Tester \(you\).*1 \(mean 10/);
  await sees(page, "#progress tr", /Kim.*1 \(mean 4/);
  assert.equal(await page.locator("#progress table").last().locator("tr").count(), 3);
});

scenario("an excused or overridden student is no longer to do", async (course, page) => {
  course.run("marks", "excuse", "1001", "--reason", "ill");
  course.run("marks", "override", "1005", "12", "--reason", "appeal");
  course.run("marks", "override", "1006", "13", "--reason", "appeal");
  await openMarking(page, await course.serve());
  await sees(page, "#student h2", "munozjose");
  await sees(page, "#parts", "3/6");
  assert.match((await listed(page)).join(), /haddadpriya\s+excused,liwei\s+1005\s+decided/);
  await press(page, "k");
  await sees(page, "#people", /total 13.*appeal/);
});

const lookalikes = Course.graded({
  ...SETTINGS,
  ...Object.fromEntries(["s1", "s2", "s3", "s40", "red"].map((id) => [`class/${id}/sum.py`, ADDS])),
  "roster.csv": "student,name,group\ns1,Bob Chandler,\ns2,Liam Weiss,\ns3,Wei Li,\ns4,Lia Weis,\ns40,Ty Zed,\ns5,Bo Chan,red\ns6,Cy Dunn,red\n",
});
lookalikes.run("marks", "roster", "roster.csv");

scenariosOn(lookalikes)("a mark typed after a search goes to the person named, or to nobody", async (course, page) => {
  await startMarking(course, page, 80);
  await neverPause(page);
  await typeAhead(page, "/Bo Chan\nd1\n/Li, Wei\nd2\n");
  for (const [typed, refusal] of [["Lia Weis", "Lia Weis handed in nothing"], ["s4", "Lia Weis handed in nothing"], ["cha", "2 students match"]]) {
    await typeAhead(page, `/${typed}\nd3\n`);
    await sees(page, "#alert", new RegExp(`${refusal}.*dropped: d3 Enter`, "s"));
    await page.click("#source");
    await page.fill("#search", "");
    await page.focus("#source");
  }
  const marked = ["red", "s1", "s2", "s3", "s40"].map((id) => marksFile(course, id).match(/^mark = (.*)/m)?.[1]);
  assert.deepEqual(marked, ["1", undefined, undefined, "2", undefined]);
});
