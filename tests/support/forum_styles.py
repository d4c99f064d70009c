"""Ways in which forums shape their addresses and pages. Each is written for these tests."""
# ruff: noqa: E501

_PLAIN_PAGER = {
    "pager": '<div class="pagination">{}</div>',
    "number": ('<a href="{url}">{n}</a>', "<strong>{n}</strong>"),
    "next": '<a href="{url}" rel="next">Next</a>',
}

# Ids in the query, a session in every link, definition lists, signatures and last-post links.
LISTS = {
    **_PLAIN_PAGER,
    "session": True,
    "home": "/talk/index.php",
    "board": ("/talk/viewforum.php?f={id}", "/talk/viewforum.php?f={id}&start={offset}"),
    "thread": (
        "/talk/viewtopic.php?f={board}&t={id}",
        "/talk/viewtopic.php?f={board}&t={id}&start={offset}",
    ),
    "date": "%a %b %d, %Y %I:%M %p",
    "page": """<html lang="en-gb"><head><title>{name} - Town forum</title></head><body>
        <div id="page-header"><a href="/">Town</a><h1>Town forum</h1><p>A place to talk</p>
        <ul class="linklist"><li><a href="search.php?search_id=active">Active topics</a></li>
        <li><a href="ucp.php?mode=login">Login</a></li><li><a href="faq.php">FAQ</a></li></ul>
        <ul class="linklist navlinks"><li class="breadcrumbs"><span class="crumb">
        <a href="index.php">Board index</a></span>{crumbs}</li></ul></div>
        <div id="page-body"><p class="time">It is currently Mon Mar 04, 2024 9:15 am</p>
        <h2>{name}</h2><a href="posting.php?mode=reply&amp;t={id}">Post Reply</a>
        <a href="viewtopic.php?t={id}&amp;view=print">Print view</a>{pager}{body}{pager}
        <form action="ucp.php"><input name="username"><input type="password" name="pw"></form>
        </div></body></html>""",
    "crumb": '<span class="crumb"><a href="{url}">{name}</a></span>',
    "boards": """<div class="forabg"><ul class="topiclist"><li class="header"><dl><dt>Forum</dt>
        <dd>Topics</dd><dd>Posts</dd></dl></li></ul><ul class="topiclist forums">{}</ul></div>""",
    "board row": """<li class="row"><dl><dt><div class="list-inner">
        <a href="{url}" class="forumtitle">{name}</a><br>All about {name} in and around the town.
        </div></dt><dd class="topics">{threads} <dfn>Topics</dfn></dd>
        <dd class="posts">{posts} <dfn>Posts</dfn></dd><dd class="lastpost">{latest}</dd></dl></li>""",
    "latest": """<span><a href="viewtopic.php?p={post}#p{post}" class="lastsubject">Re: {name}</a>
        <br>by <a href="memberlist.php?mode=viewprofile&amp;u={user}" class="username">{author}</a>
        <br>{date}</span>""",
    "threads": '<div class="forumbg"><ul class="topiclist topics">{}</ul></div>',
    "thread row": """<li class="row"><dl><dt><div class="list-inner">
        <a href="{url}" class="topictitle">{name}</a><div class="pagination">{numbers}</div>
        <div>by <a href="memberlist.php?mode=viewprofile&amp;u={user}" class="username">{author}</a>
        » {date}</div></div></dt><dd class="posts">{replies} <dfn>Replies</dfn></dd>
        <dd class="views">{views} <dfn>Views</dfn></dd><dd class="lastpost">{latest}</dd></dl></li>""",
    "posts": "{}",
    "post": """<div id="p{post}" class="post has-profile"><div class="inner"><dl class="postprofile">
        <dt><a href="memberlist.php?mode=viewprofile&amp;u={user}" class="username">{author}</a></dt>
        <dd><strong>Posts:</strong> <a href="search.php?author_id={user}">{user}7</a></dd>
        <dd><strong>Joined:</strong> Sat Jan 08, {joined} 1:10 pm</dd></dl><div class="postbody">
        <h3><a href="viewtopic.php?p={post}#p{post}">Re: {name}</a></h3>
        <a href="posting.php?mode=quote&amp;p={post}">Quote</a><p class="author">by <strong>
        <a href="memberlist.php?mode=viewprofile&amp;u={user}" class="username">{author}</a></strong>
        » {date}</p><div class="content">{text}</div>
        <div class="signature">Proud keeper of {user} hens since {joined}</div></div></div></div>""",
}

# Nothing is named: tables for layout, a post in two rows, arrows for crumbs, numbers for pages.
TABLES = {
    "pager": "<p>Pages : {}</p>",
    "number": ('<a href="{url}">{n}</a>', "<b>{n}</b>"),
    "next": "",
    "home": "/",
    "board": ("/liste-{id}.html", "/liste-{id}-{page}.html"),
    "thread": ("/sujet-{id}.html", "/sujet-{id}-{page}.html"),
    "date": "%d/%m/%Y à %H:%M",
    "page": """<html lang="fr"><head><title>{name}</title></head><body><table><tr><td>
        <a href="/aide.html">Aide</a> | <a href="/connexion.html">Connexion</a></td></tr></table>
        <p><a href="/">Le forum</a>{crumbs} &gt; {name}</p>{body}{pager}</body></html>""",
    "crumb": ' &gt; <a href="{url}">{name}</a>',
    "boards": "<table><tr><th>Forum</th><th>Sujets</th><th>Messages</th><th></th></tr>{}</table>",
    "board row": """<tr><td><a href="{url}"><b>{name}</b></a></td><td>{threads}</td>
        <td>{posts}</td><td>{latest}</td></tr>""",
    "latest": '{date}<br>par <a href="/fiche-{user}.html">{author}</a>',
    "threads": """<table><tr><th>Sujet</th><th>Auteur</th><th>Messages</th><th>Vues</th><th></th>
        </tr>{}</table>""",
    "thread row": """<tr><td><a href="{url}">{name}</a> {numbers}</td>
        <td><a href="/fiche-{user}.html">{author}</a></td><td>{posts}</td><td>{views}</td>
        <td>{latest}</td></tr>""",
    "posts": "<table><tr><th>Auteur</th><th>Message</th></tr>{}</table>",
    "post": """<tr><td rowspan="2"><a name="m{post}"></a><b>{author}</b><br>Habitué<br>
        Inscrit le : 02/03/{joined}</td><td>Posté le {date}</td></tr>
        <tr><td>{text}<br>--<br>Qui sème le vent, récolte {user} tempêtes</td></tr>""",
}

# One script for everything, with the offset after a dot, and links to the next thread.
DOTTED = {
    "pager": '<div class="pagelinks">Pages: {}</div>',
    "number": ('<a class="navPages" href="{url}">{n}</a>', "[<strong>{n}</strong>]"),
    "next": "",
    "home": "/index.php",
    "board": ("/index.php?board={id}.0", "/index.php?board={id}.{offset}"),
    "thread": ("/index.php?topic={id}.0", "/index.php?topic={id}.{offset}"),
    "date": "%B %d, %Y, %I:%M:%S %p",
    "page": """<html><head><title>{name}</title></head><body><div id="header">
        <h1 class="forumtitle"><a href="/index.php">Town forum</a></h1><div>March 04, 2024, 09:15:02 AM
        </div><a href="/index.php?action=recent">Recent posts</a></div><div class="navigate_section">
        <ul><li><a href="/index.php">Town forum</a> »</li><li><a href="/index.php#c1">General</a> »
        </li>{crumbs}</ul></div><div class="nextlinks">
        <a href="/index.php?topic={id}.0;prev_next=prev#new">« previous</a>
        <a href="/index.php?topic={id}.0;prev_next=next#new">next »</a></div>{pager}{body}{pager}
        </body></html>""",
    "crumb": '<li><a href="{url}">{name}</a> »</li>',
    "boards": '<table class="table_list"><tbody class="content">{}</tbody></table>',
    "board row": """<tr class="windowbg2"><td class="info"><a class="subject" href="{url}">{name}</a>
        <p>Talk about {name} here.</p></td><td class="stats"><p>{posts} Posts<br>{threads} Topics</p>
        </td><td class="lastpost">{latest}</td></tr>""",
    "latest": """<p><strong>Last post</strong> by <a href="/index.php?action=profile;u={user}">{author}
        </a><br>in <a href="/index.php?topic={id}.msg{post}#new">Re: {name}</a><br>on {date}</p>""",
    "threads": '<table class="table_grid">{}</table>',
    "thread row": """<tr><td class="subject"><div><span id="msg_{post}"><a href="{url}">{name}</a>
        </span><p>Started by <a href="/index.php?action=profile;u={user}">{author}</a>
        <small>« {numbers} »</small></p></div></td><td class="stats">{replies} Replies<br>{views} Views
        </td><td class="lastpost">{latest}</td></tr>""",
    "posts": '<div id="forumposts"><form action="/index.php?action=quickmod">{}</form></div>',
    "post": """<a id="msg{post}"></a><div class="windowbg"><div class="post_wrapper">
        <div class="poster"><h4><a href="/index.php?action=profile;u={user}">{author}</a></h4>
        <ul><li class="postgroup">Full Member</li><li class="postcount">Posts: {user}31</li></ul></div>
        <div class="postarea"><div class="keyinfo"><h5 id="subject_{post}">
        <a href="/index.php?topic={id}.msg{post}#msg{post}">Re: {name}</a></h5>
        <div class="smalltext">« <strong>Reply #{n} on:</strong> {date} »</div></div>
        <div class="post"><div class="inner" id="msg_{post}">{text}</div></div></div>
        <div class="moderatorbar">Logged</div></div></div><hr class="post_separator">""",
}

# Slugs, labels before titles, <time>, and a widget of the newest thread on every page.
CARDS = {
    **_PLAIN_PAGER,
    "home": "/community/",
    "board": ("/community/forums/{slug}.{id}/", "/community/forums/{slug}.{id}/page-{page}"),
    "thread": ("/community/threads/{slug}.{id}/", "/community/threads/{slug}.{id}/page-{page}"),
    "date": "%b %d, %Y",
    "page": """<html lang="en-US"><head><title>{name} | Town forum</title><base href="/community/">
        </head><body><nav><a href="/">Home</a><a href="/community/">Forums</a>
        <a href="whats-new/">What's new</a><a href="members/">Members</a></nav>
        <div class="notices"><div class="notice-content">Welcome! Please read the rules of the house
        before you write anything here.</div></div><ul class="p-breadcrumbs"><li><a href="/">Home</a>
        </li><li><a href="/community/">Forums</a></li>{crumbs}</ul><h1>{name}</h1>
        <div class="p-body-main--withSidebar"><div class="p-body-content">{pager}{body}{pager}</div>
        <div class="p-body-sidebar"><h3>Latest</h3><ul><li><a href="{newest}">{newest_name}</a></li>
        </ul></div></div></body></html>""",
    "crumb": '<li><a href="{url}"><span>{name}</span></a></li>',
    "boards": '<div class="block-body">{}</div>',
    "board row": """<div class="node"><div class="node-main"><h3 class="node-title">
        <a href="{url}">{name}</a></h3></div><div class="node-stats">
        <dl><dt>Threads</dt><dd>{threads}</dd></dl><dl><dt>Messages</dt><dd>{posts}</dd></dl></div>
        <div class="node-extra">{latest}</div></div>""",
    "latest": """<a href="{url}post-{post}" class="node-extra-title">{name}</a>
        <time datetime="{iso}">{date}</time><a href="members/user.{user}/" class="username">{author}</a>""",
    "threads": '<div class="structItemContainer">{}</div>',
    "thread row": """<div class="structItem"><div class="structItem-cell"><div class="structItem-title">
        <a href="forums/{board_slug}.{board}/?prefix_id={user}" class="labelLink">Label {user}</a>
        <a href="{url}">{name}</a></div><ul><li><a href="members/user.{user}/" class="username">{author}
        </a></li><li><a href="{url}"><time datetime="{iso}">{date}</time></a></li></ul>
        <span class="structItem-pageJump">{numbers}</span></div><div class="structItem-cell">
        <dl><dt>Replies</dt><dd>{replies}</dd></dl><dl><dt>Views</dt><dd>{views}</dd></dl></div></div>""",
    "posts": '<div class="block-body">{}</div>',
    "post": """<article class="message" id="js-post-{post}"><span id="post-{post}"></span>
        <div class="message-inner"><section class="message-user">
        <a href="members/user.{user}/" class="avatar"><span>{author[0]}</span></a>
        <h4 class="message-name"><a href="members/user.{user}/" class="username">{author}</a></h4>
        <h5 class="userTitle">Member of rank {user}</h5><dl><dt>Joined</dt><dd>Mar 2, {joined}</dd></dl>
        </section><div class="message-main"><header><a href="{url}post-{post}">
        <time datetime="{iso}">{date}</time></a><a href="{url}post-{post}">#{n}</a></header>
        <div class="message-content"><div class="bbWrapper">{text}</div></div></div></div></article>""",
}

# No numbers anywhere: neither ids in addresses nor counts in lists.
BARE = {
    **_PLAIN_PAGER,
    "home": "/",
    "board": ("/b/{slug}", "/b/{slug}?page={page}"),
    "thread": ("/b/{board_slug}/{slug}", "/b/{board_slug}/{slug}?page={page}"),
    "date": "%Y-%m-%d %H:%M",
    "page": """<html><head><title>{name}</title></head><body><div><a href="/">Home</a>{crumbs}
        <a href="/login">Log in</a></div><h1>{name}</h1>{body}{pager}</body></html>""",
    "crumb": ' <a href="{url}">{name}</a>',
    "boards": "<ul>{}</ul>",
    "board row": '<li><a href="{url}">{name}</a></li>',
    "latest": "",
    "threads": "<ol>{}</ol>",
    "thread row": '<li><a href="{url}">{name}</a> by <a href="/~{user}">{author}</a></li>',
    "posts": "<div>{}</div>",
    "post": '<div><p><a href="/~{user}">{author}</a> wrote on {date}:</p><p>{text}</p></div>',
}

# What script-driven forums send to clients that run no scripts.
FALLBACK = {
    "pager": '<div role="navigation">{}</div>',
    "number": ("", ""),
    "next": '<b><a rel="next" href="{url}">next page →</a></b>',
    "home": "/",
    "board": ("/c/{slug}/{id}", "/c/{slug}/{id}?page={page}"),
    "thread": ("/t/{slug}/{id}", "/t/{slug}/{id}?page={page}"),
    "date": "%B %d, %Y, %I:%M%p",
    "page": """<html lang="en"><head><title>{name} - Town forum</title></head><body><noscript>
        <header><a href="/">Town forum</a></header><div id="main-outlet"><h1>{name}</h1>
        <div class="topic-category" itemtype="http://schema.org/BreadcrumbList">{crumbs}</div>
        {body}{pager}</div><footer><a href="/tos">Terms</a></footer></noscript></body></html>""",
    "crumb": '<span><a href="{url}">{name}</a></span>',
    "boards": '<table class="category-list"><tr><th>Category</th><th>Topics</th></tr>{}</table>',
    "board row": """<tr><td class="category"><h3><a href="{url}">{name}</a></h3></td>
        <td class="topics"><div>{threads}</div></td></tr>""",
    "latest": "{date}",
    "threads": '<table class="topic-list">{}</table>',
    "thread row": """<tr class="topic-list-item"><td class="main-link"><span><a href="{url}"
        class="title">{name}</a></span><p class="excerpt">What we know about {name} so far …</p></td>
        <td class="replies"><span class="posts">{replies}</span></td><td class="views">{views}</td>
        <td>{latest}</td></tr>""",
    "posts": "{}",
    "post": """<div id="post_{n}" class="topic-body crawler-post"><div class="crawler-post-meta">
        <span class="creator" itemprop="author"><a href="/u/user{user}"><span itemprop="name">{author}
        </span></a></span> <span><time datetime="{iso}Z">{date}</time> <span>{n}</span></span></div>
        <div class="post" itemprop="text"><p>{text}</p></div><div><span>{user} Likes</span></div></div>""",
}

STYLES = {
    "lists": LISTS,
    "tables": TABLES,
    "dotted": DOTTED,
    "cards": CARDS,
    "bare": BARE,
    "fallback": FALLBACK,
}
