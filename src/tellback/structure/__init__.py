"""What a conversation is made of: lines, discourse links, actions, passages and topics."""
