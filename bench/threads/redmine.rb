# Adds the threads on standard input to a board, and writes their pages to the file named.
seeds = JSON.parse($stdin.read)
Setting.login_required = "0"
Setting.notified_events = []
Setting.text_formatting = "markdown"
Setting.user_format = "username"
Role.anonymous.add_permission!(:view_messages)
town = Project.create!(name: "Town", identifier: "town", enabled_module_names: ["boards"])
board = Board.create!(project: town, name: "Transport", description: "Getting about")
people = (seeds["members"] + seeds["guests"]).each_with_index.to_h do |name, number|
  user = User.new(login: name, firstname: name, lastname: "-", mail: "#{number}@town.example")
  user.save!(validate: false)
  [name, user]
end
visitor = ActionDispatch::Integration::Session.new(Rails.application)
pages = seeds["threads"].map do |thread|
  first = nil
  thread["posts"].each do |post|
    message = Message.create!(
      board: board, parent: first, author: people[post["author"]], content: post["text"],
      subject: "#{'RE: ' if first}#{thread['title']}"
    )
    message.update_columns(created_on: post["moment"], updated_on: post["moment"])
    first ||= message
  end
  visitor.get("/boards/#{board.id}/topics/#{first.id}")
  raise visitor.response.status.to_s unless visitor.response.ok?
  visitor.response.body
end
File.write(ARGV[0], JSON.generate(pages))
