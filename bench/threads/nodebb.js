// Renders the threads on standard input with a NodeBB theme's own templates, as they are sent
// before any script runs. NodeBB itself is not on npm, so its helpers and partials are stood in for.
const fs = require("fs");
const benchpress = require("benchpressjs");

const folder = require.resolve(`nodebb-theme-${process.argv[2]}/package.json`).replace("package.json", "templates/");

function source(name) {
  const text = fs.existsSync(folder + name) ? fs.readFileSync(folder + name, "utf8") : "";
  return text.replace(/<!-- IMPORT (\S+) -->/g, (_, partial) => source(partial));
}

const helpers = {
  tx: (key) => String(key).replace(/.*:/, "").replaceAll("-", " "),
  txDisplayname: (user) => user.displayname,
  buildAvatar: (user) => `<span class="avatar">${user.username[0].toUpperCase()}</span>`,
  increment: (value, by) => Number(value) + Number(by),
  isoTimeToLocaleString: (iso) => (iso ? new Date(iso).toLocaleString("en-GB") : ""),
  generateWrote: (post) => `wrote <a href="/post/${post.pid}" class="timeago text-muted" title="${post.timestampISO}"></a>`,
};

async function main() {
  const seeds = JSON.parse(fs.readFileSync(0, "utf8"));
  const template = source("topic.tpl");
  for (const [, name] of template.matchAll(/\b(\w+)\(/g)) {
    benchpress.registerHelper(name, helpers[name] ?? ((value) => (typeof value === "object" ? "" : value)));
  }
  const pages = [];
  for (const [tid, { title, posts: written }] of seeds.threads.entries()) {
    const posts = written.map(({ author, text, moment }, index) => ({
      index, pid: 100 * tid + index + 1, content: text, votes: 0, replies: { count: 0 },
      timestampISO: `${moment.replace(" ", "T")}.000Z`,
      user: { username: author, displayname: author, userslug: seeds.members.includes(author) ? author : "" },
    }));
    const topic = {
      tid, title, posts, postcount: posts.length, viewcount: 31, postercount: 3, author: posts[0].user,
      timestampISO: posts[0].timestampISO, config: { relative_path: "", theme: {} }, privileges: {},
      category: { name: "Transport" }, breadcrumbs: [{ text: "Home", url: "/" }, { text: title }],
    };
    pages.push(`<title>${title}</title>${await benchpress.compileRender(template, topic)}`);
  }
  fs.writeFileSync(process.argv[3], JSON.stringify(pages));
}

main();
