import { Page } from "../../components/layout";

export const Activity = () => <Page title="Activity">{null}</Page>;
