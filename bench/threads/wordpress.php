<?php
// Installs WordPress with the theme named, adds the threads on standard input, and prints their ids.
define('WP_INSTALLING', true);
define('WP_SITEURL', 'http://town.example');
function wp_new_blog_notification() {}
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
add_filter('pre_http_request', fn() => new WP_Error('offline'));
wp_install('Town', 'admin', 'admin@town.example', false);
switch_theme($argv[1]);
kses_remove_filters();
$seeds = json_decode(stream_get_contents(STDIN));
foreach ($seeds->members as $name) {
    $people[$name] = wp_insert_user(['user_login' => $name, 'user_pass' => 'bench']);
}
foreach ($seeds->threads as $thread) {
    $first = array_shift($thread->posts);
    $article = wp_insert_post([
        'post_title' => $thread->title, 'post_content' => $first->text, 'post_status' => 'publish',
        'post_author' => $people[$first->author], 'post_date' => $first->moment,
    ]);
    $ids = [0];
    foreach ($thread->posts as $post) {
        $member = $people[$post->author] ?? 0;
        $ids[] = wp_insert_comment([
            'comment_post_ID' => $article, 'comment_author' => $post->author, 'user_id' => $member,
            'comment_author_url' => $member ? "https://$post->author.example/" : '',
            'comment_content' => $post->text, 'comment_date' => $post->moment,
            'comment_parent' => $ids[$post->parent ?? 0],
        ]);
    }
    echo "$article\n";
}
